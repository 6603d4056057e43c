import asyncio
import socket
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

import httpx
import pytest

import hardwon


@dataclass
class Report:
    day: date
    api_key: str


def test_an_expired_key_is_refreshed_on_the_next_attempt(memory, project):
    seen = []

    def fetch(task):
        seen.append(task)
        return httpx.Response(200 if task.api_key == "fresh-key" else 401, text="token expired")

    agent = memory.agent(fetch, project=project, refresh=lambda param, task: "fresh-key")
    task = Report(date(2026, 1, 5), "stale-key-0123456789")
    first, second = agent.run(task), agent.run(task)
    assert (first.status, first.lesson["strategy"]) == (
        "failed",
        {"name": "replace_param", "param": "api_key"},
    )
    assert (second.status, second.result.status_code) == ("succeeded", 200)
    assert seen == [task, Report(date(2026, 1, 5), "fresh-key")]
    assert agent.plan(task).task.api_key == "fresh-key"
    assert "stale-key" not in str(memory.memory_list(project=project))


def test_what_json_cannot_hold_reaches_the_function_as_it_was(store, project):
    seen = []

    def post(task):
        seen.append(task)
        return httpx.Response(200 if task["api_key"] == "fresh-key" else 401, text="token expired")

    agent = store.agent(post, project=project, refresh=lambda param, task: "fresh-key")
    task = {"api_key": "stale-key-0123456789", "reply_to": 2**62 + 1, 7: (Decimal("1.10"),), None: b"\xff"}
    assert [agent.run(task).status for _ in range(2)] == ["failed", "succeeded"]
    assert seen == [task, {**task, "api_key": "fresh-key"}]


def test_a_retry_gets_the_objects_that_the_first_attempt_changed(store, project):
    log = []

    def fetch(task):
        task["log"].append("tried")
        return httpx.Response(503 if len(log) == 1 else 200)

    assert store.agent(fetch, project=project, retries=1).run({"log": log}).status == "succeeded"
    assert log == ["tried", "tried"]


def test_a_host_that_is_down_is_retried_and_then_skipped(server, project):
    async def fetch(task):
        async with httpx.AsyncClient(trust_env=False) as client:
            return await client.get(task["url"])

    async def run_twice(task):
        async with hardwon.AsyncMemory.connect(*server, project=project) as memory:
            agent = memory.agent(fetch, retries=1)
            return await agent.run(task), await agent.run(task)

    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        first, second = asyncio.run(run_twice({"url": f"http://127.0.0.1:{unused.getsockname()[1]}/"}))
    assert (first.status, first.attempts, type(first.error)) == ("failed", 2, httpx.ConnectError)
    assert (second.status, second.attempts) == ("skipped", 0)


def test_a_strategy_of_your_own_serves_once_approved(store, project):
    def upload(task):
        if task["size"] > 10:
            raise ValueError("batch too large")

    agent = store.agent(
        upload,
        project=project,
        reflect=lambda setback: {
            "root_cause": "Batches are capped.",
            "strategy": {"name": "shrink", "to": 10},
        },
        strategies={"shrink": lambda task, strategy, lesson: {"task": {**task, "size": strategy["to"]}}},
    )
    store.lesson_approve(id=agent.run({"size": 50}).lesson["id"])
    assert agent.run({"size": 50}).status == "succeeded"


def test_an_unknown_option_is_refused_before_anything_runs(store):
    calls = []
    with pytest.raises(hardwon.HardwonError, match="retires"):
        store.agent(calls.append, retires=1).run({})
    assert calls == []
