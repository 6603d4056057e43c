import json
import os
import subprocess
from pathlib import Path

import pytest

import hardwon

CLI = (
    Path(__file__).parents[2]
    / json.loads((Path(__file__).parents[2] / "package.json").read_text())["bin"]["hardwon"]
)
NO_TAGS = "build constraints exclude all Go files in e2e"
WRONG, RIGHT = "go vet ./e2e", "go vet -tags=e2e ./e2e"


@pytest.fixture(autouse=True, scope="session")
def temporary_home(tmp_path_factory):
    for name in [name for name in os.environ if name.startswith(("HARDWON_", "XDG_"))]:
        del os.environ[name]
    os.environ.update(HOME=str(tmp_path_factory.mktemp("home")), HARDWON_COMMAND=str(CLI))


@pytest.fixture(scope="session")
def store():
    with hardwon.open(":memory:") as memory:
        yield memory


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The URL of a real server, and a maintainer's token."""
    command = ["node", CLI, "--db", tmp_path_factory.mktemp("server") / "store.db", "--json", "--yes"]
    created = subprocess.run(
        [*command, "token", "create", "--role", "maintainer"], capture_output=True, check=True
    )
    serve = [*command, "serve", "--port", "0", "--policy", "solo"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        printed = b""
        while not printed.rstrip().endswith(b"}") and (line := process.stdout.readline()):
            printed += line
        yield json.loads(printed)["url"], json.loads(created.stdout)["token"]
        process.terminate()


@pytest.fixture(params=["embedded", "server"])
def memory(request):
    if request.param == "embedded":
        yield request.getfixturevalue("store")
    else:
        with hardwon.connect(*request.getfixturevalue("server")) as connected:
            yield connected


@pytest.fixture
def project(request):
    return request.node.name.replace("[", "-").strip("]")


def shell(command: str) -> str:
    """Runs a command."""
    if "-tags" not in command:
        raise RuntimeError(NO_TAGS)
    return "ok"


def approve(memory, project, rule):
    lesson = memory.lesson_propose(project=project, kind="rule", title=rule, body=rule)
    return memory.lesson_approve(id=lesson["id"])
