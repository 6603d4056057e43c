import asyncio

import pytest

import hardwon


def test_operations_are_methods(memory, project):
    memory.retain(project=project, text="The API port is 8080.")
    assert "8080" in memory.recall(project=project, query="api port")["results"][0]["text"]


def test_a_refusal_names_its_cause(memory):
    with pytest.raises(hardwon.HardwonError, match="query") as raised:
        memory.recall(query="")
    assert raised.value.code == "invalid_input"


def test_a_local_store_detects_its_folder_masks_secrets_and_lasts(tmp_path):
    (tmp_path / "pyproject.toml").write_text('[project]\nname = "shop"\n')
    secret = "ghp_" + "a1B2c3D4e5" * 4
    with hardwon.open(tmp_path / "a store.db", cwd=tmp_path) as memory:
        assert memory.environment_detect()["environment"]["lang"] == "python"
        memory.retain(text=f"The deploy token is {secret}")

    async def read_again():
        async with hardwon.AsyncMemory.open(tmp_path / "a store.db", cwd=tmp_path) as memory:
            return await memory.recall(query="deploy token")

    [found, *_] = asyncio.run(read_again())["results"]
    assert "deploy token" in found["text"]
    assert secret not in found["text"]


def test_a_bound_connection_sees_no_other_user(server, project):
    with hardwon.connect(*server, project=project, user_id="ana b") as ana:
        ana.retain(text="I live in Austin.")
        assert ana.recall(query="live")["results"]
    with hardwon.connect(*server, project=project, user_id="bo") as bo:
        assert bo.recall(query="live")["results"] == []


def test_a_failed_start_says_why(tmp_path):
    (tmp_path / "notes.db").write_text("not a database " * 100)
    with pytest.raises(hardwon.HardwonError, match="notes.db"):
        hardwon.open(tmp_path / "notes.db")
    with pytest.raises(hardwon.HardwonError, match="can't be started"):
        hardwon.open(command=[str(tmp_path / "missing")])
