import contextlib
import functools
import uuid
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from ._describe import describe_response, plain, with_changes
from ._errors import HardwonError
from ._session import Place, is_misuse, unavailable
from ._transport import Routine, Sleep, Transport, relayed
from .models import Lesson
from .models import Warning as Notice


class AgentOptions(Place, total=False):
    refresh: Callable[[str, Any], Any]
    """Gives a fresh value for the named parameter of the task."""
    reflect: Callable[[dict[str, Any]], Any]
    """Given a failure's `task`, `error`, `message` and `cause`, it may return a `cause`, or a `strategy`."""
    strategies: Mapping[str, Callable[[Any, dict[str, Any], Lesson], Any]]
    """Each is given the task, the strategy and its lesson, and may return `{"task": …}` or `{"skip": True}`."""
    name: str
    identify: Sequence[str]
    secrets: Sequence[str]
    volatile: Sequence[str]
    retries: int
    max_wait_ms: float
    pause_ms: int


@dataclass
class RunResult:
    status: Literal["succeeded", "failed", "skipped"]
    attempts: int
    result: Any = None
    error: Exception | None = None
    reason: str | None = None
    """Why it failed or was skipped, with no secret in it."""
    retry_at: str | None = None
    lesson: Lesson | None = None
    playbook: Lesson | None = None
    warnings: list[Notice] = field(default_factory=list)


@dataclass
class Plan:
    task: Any
    """The task as it would be executed."""
    skip: bool
    lessons: list[Lesson]
    followed: list[Lesson]
    reason: str | None = None
    retry_at: str | None = None
    warnings: list[Notice] = field(default_factory=list)


class _Run:
    """The functions that the core's loop calls during one run, and what the last attempt gave."""

    def __init__(self, task: Any, execute: Callable[[Any], Any], options: AgentOptions) -> None:
        self._task = task
        self.sent = plain(task)
        self.attempts = 0
        self.result: Any = None
        self.error: Exception | None = None
        self._execute = execute
        self._options = options

    def functions(self) -> dict[str, Callable[..., Routine[Any]]]:
        own = self._options.get("strategies", {})
        optional: dict[str, Callable[..., Routine[Any]]] = {
            "refresh": self._refresh,
            "reflect": self._reflect,
        }
        return {
            "execute": self.execute,
            "sleep": self._sleep,
            **{name: function for name, function in optional.items() if self._options.get(name)},
            **{f"strategy:{name}": functools.partial(self._apply, name) for name in own},
        }

    def task_as(self, planned: Any) -> Any:
        return with_changes(self._task, self.sent, planned)

    def execute(self, planned: Any) -> Routine[Any]:
        """Only whether the result is a failed HTTP response leaves this process."""
        self.attempts += 1
        self.result = self.error = None
        try:
            self.result = yield lambda: self._execute(self.task_as(planned))
        except Exception as error:
            self.error = error
            raise
        return self._refusal()

    def alone(self) -> Routine[RunResult]:
        """How the run ends without the memory. A task is never executed again for that."""
        if self.attempts == 0:
            with contextlib.suppress(Exception):
                yield from self.execute(self.sent)
        failed = self.error is not None or self._refusal() is not None
        return RunResult("failed" if failed else "succeeded", self.attempts, self.result, self.error)

    def _refusal(self) -> dict[str, Any] | None:
        response = describe_response(self.result)
        return response if response and response["status"] >= 400 else None

    def _sleep(self, ms: float) -> Routine[None]:
        yield Sleep(ms / 1000)

    def _refresh(self, param: str, planned: Any) -> Routine[Any]:
        return (yield lambda: self._options["refresh"](param, self.task_as(planned)))

    def _reflect(self, setback: dict[str, Any]) -> Routine[Any]:
        task = self.task_as(setback.get("task"))
        return (yield lambda: self._options["reflect"]({**setback, "task": task, "error": self.error}))

    def _apply(self, name: str, planned: Any, strategy: dict[str, Any], lesson: Lesson) -> Routine[Any]:
        return (yield lambda: self._options["strategies"][name](self.task_as(planned), strategy, lesson))


class _Loop:
    def __init__(self, transport: Transport, execute: Callable[[Any], Any], options: AgentOptions) -> None:
        self._transport = transport
        self._execute = execute
        self._options = options

    def _run(self, task: Any) -> Routine[RunResult]:
        run = _Run(task, self._execute, self._options)
        try:
            ending = yield from self._relay("run", run)
        except HardwonError as error:
            if run.attempts == 0 and is_misuse(error):
                raise
            alone = yield from run.alone()
            alone.warnings.append(unavailable(error))
            return alone
        return RunResult(**_known(RunResult, ending), result=run.result, error=run.error)

    def _plan(self, task: Any) -> Routine[Plan]:
        run = _Run(task, self._execute, self._options)
        plan = yield from self._relay("plan", run)
        return Plan(**{**_known(Plan, plan), "task": run.task_as(plan.get("task"))})

    def _relay(self, routine: str, run: _Run) -> Routine[Any]:
        given = {name: value for name, value in self._options.items() if value is not None}
        place = {name: given.pop(name) for name in Place.__annotations__ if name in given}
        functions = run.functions()
        request = {
            "routine": routine,
            "input": run.sent,
            "place": {"session_id": f"ses_{uuid.uuid4().hex}", **place},
            "options": {
                name: value for name, value in given.items() if name not in {*functions, "strategies"}
            },
            "functions": list(functions),
        }
        return relayed(request, functions)


def _known(model: type[RunResult] | type[Plan], fields: Mapping[str, Any]) -> dict[str, Any]:
    """A later server may return more fields."""
    return {name: value for name, value in fields.items() if name in model.__dataclass_fields__}


class Agent(_Loop):
    """A loop around one function, which plans, executes, reflects and memorises."""

    def run(self, task: Any) -> RunResult:
        """Neither the task's failure nor the memory's makes it raise."""
        return self._transport.run(self._run(task))

    def plan(self, task: Any) -> Plan:
        """What `run` would do. It executes nothing and records nothing."""
        return self._transport.run(self._plan(task))


class AsyncAgent(_Loop):
    """An `Agent` for asyncio. Its functions may be `async def`."""

    def run(self, task: Any) -> Awaitable[RunResult]:
        return self._transport.arun(self._run(task))

    def plan(self, task: Any) -> Awaitable[Plan]:
        return self._transport.arun(self._plan(task))
