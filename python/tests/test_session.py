import asyncio
import socket
import subprocess

import pytest
from conftest import NO_TAGS, RIGHT, WRONG, approve, shell

import hardwon


def test_a_fix_from_two_sessions_is_given_with_the_next_failure(memory, project):
    for _ in range(2):
        run = memory.session(project=project).wrap_tool("shell", shell)
        with pytest.raises(RuntimeError):
            run(WRONG)
        assert run(command=RIGHT).startswith("ok")
    memory.memory_consolidate(project=project)

    session = memory.session(project=project)
    assert "-tags=e2e" in session.brief()
    with pytest.raises(RuntimeError, match=f"(?s){NO_TAGS}.*-tags=e2e"):
        session.wrap_tool("shell", shell)(WRONG)


def test_an_enforced_rule_stops_an_async_tool(store, project):
    store.lesson_enforce(id=approve(store, project, "Never run `git push --force`.")["id"])
    calls = []

    async def push(command):
        calls.append(command)
        return subprocess.CompletedProcess(command, 1, b"", b"rejected")

    run = store.session(project=project).wrap_tool("shell", push)
    with pytest.raises(hardwon.CallDenied, match="Never run"):
        asyncio.run(run("git push --force"))
    assert asyncio.run(run("git push")).returncode == 1
    assert calls == ["git push"]
    recorded = store.memory_list(project=project)["memories"]
    assert [each["metadata"]["ok"] for each in recorded if each["text"] == "$ git push\nrejected"] == [False]


def test_a_tool_runs_once_when_the_memory_is_down():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        memory = hardwon.connect(f"http://127.0.0.1:{unused.getsockname()[1]}", "token")
        calls = []
        with pytest.warns(hardwon.HardwonWarning):
            assert memory.session().brief("Vet") == ""
            memory.session().wrap_tool("note", calls.append)("once")
        result = memory.agent(calls.append).run("task")
    assert calls == ["once", "task"]
    assert (result.status, result.warnings[0]["code"]) == ("succeeded", "memory_unavailable")
