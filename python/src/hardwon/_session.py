import functools
import inspect
import uuid
import warnings
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ParamSpec

from typing_extensions import TypedDict

from ._describe import describe_result
from ._errors import CallDenied, HardwonError, HardwonWarning
from ._transport import Routine, Transport, relayed
from .models import Warning as Notice

Arguments = ParamSpec("Arguments")

_TASKS_KEPT = 20
_MISUSE = ("invalid_input", "too_large")


class Place(TypedDict, total=False):
    """Where an agent works, and for whom. With a `user_id`, what it records and learns is that user's."""

    project: str
    cwd: str
    environment: Mapping[str, Any]
    user_id: str
    agent_id: str
    session_id: str


@dataclass
class Observed:
    """How a tool's call ended, and what the agent is to be told with it."""

    ran: bool = False
    result: Any = None
    error: Exception | None = None
    advice: str = ""
    denied: bool = False


class Conversation:
    """The routines of one session. Trouble with the memory becomes a warning."""

    def __init__(self, transport: Transport, place: Place) -> None:
        self.transport = transport
        self.place: Place = {"session_id": f"ses_{uuid.uuid4().hex}", **place}
        self._tasks: list[str] = []

    def brief(self, task: str | None, max_tokens: int | None = None) -> Routine[str]:
        if task:
            self._tasks = [*self._tasks, task][-_TASKS_KEPT:]
        limit = {} if max_tokens is None else {"max_tokens": max_tokens}
        answer = yield from self._ask({"routine": "brief", "tasks": [task] if task else [], **limit}, {})
        return str(answer.get("text", ""))

    def observe(
        self,
        name: str,
        input: Any,
        execute: Callable[[], Any],
        describe: Callable[[Any], Mapping[str, Any]],
    ) -> Routine[Observed]:
        """`describe` gives a result as `{"result": …}`, with `"failed"` where the result alone doesn't show it.

        For a result that only stands for an exception, it gives `{"raised": …}`.
        """
        observed = Observed()

        def run() -> Routine[Any]:
            observed.ran = True
            try:
                observed.result = yield execute
            except Exception as error:
                observed.error = error
                raise
            return describe(observed.result)

        request = {"routine": "tool", "name": name, "input": input, "tasks": self._tasks}
        answer = yield from self._ask(request, {"execute": run})
        observed.advice, observed.denied = answer.get("advice", ""), answer.get("denied", False)
        if not observed.ran and not observed.denied:
            observed.result = yield execute
        return observed

    def _ask(self, request: Mapping[str, Any], functions: Mapping[str, Any]) -> Routine[Any]:
        try:
            answer = yield from relayed({**request, "place": self.place}, functions)
        except HardwonError as error:
            answer = {"warnings": [unavailable(error)]}
        warn_of(answer["warnings"])
        return answer


def unavailable(error: HardwonError) -> Notice:
    return {"code": "memory_unavailable", "message": f"Going on without the memory: {error}"}


def is_misuse(error: HardwonError) -> bool:
    return error.code in _MISUSE


def warn_of(given: Iterable[Mapping[str, str]]) -> None:
    for warning in given:
        warnings.warn(warning["message"], HardwonWarning, stacklevel=2)


class _Sessions:
    def __init__(self, transport: Transport, place: Place) -> None:
        self._conversation = Conversation(transport, place)

    @property
    def session_id(self) -> str:
        return self._conversation.place["session_id"]

    def wrap_tool(
        self,
        name: str,
        execute: Callable[Arguments, Any],
        *,
        failed: Callable[[Any], bool] | None = None,
        on_advice: Callable[[str], None] | None = None,
    ) -> Callable[Arguments, Any]:
        """The same function, which now passes on cautions, is recorded, and advises on failure.

        An `async def` stays one. Advice follows a text or an exception's message. Any other result comes back as
        `{"result": …, "advice": …}`, unless `on_advice` takes the advice. Raises `CallDenied` for a call that a
        maintainer has ruled out.
        """
        transport = self._conversation.transport

        def describe(result: Any) -> Mapping[str, Any]:
            return {"result": describe_result(result), **({"failed": bool(failed(result))} if failed else {})}

        def routine(*args: Any, **kwargs: Any) -> Routine[Any]:
            call = functools.partial(execute, *args, **kwargs)
            observed = yield from self._conversation.observe(
                name, _input_of(execute, args, kwargs), call, describe
            )
            return _outcome_of(observed, on_advice)

        async def awaited(*args: Any, **kwargs: Any) -> Any:
            return await transport.arun(routine(*args, **kwargs))

        def blocking(*args: Any, **kwargs: Any) -> Any:
            return transport.run(routine(*args, **kwargs))

        wrapper: Callable[..., Any] = awaited if self._awaits(execute) else blocking
        return functools.wraps(execute)(wrapper)

    def _awaits(self, execute: Callable[..., Any]) -> bool:
        return inspect.iscoroutinefunction(execute)


class Session(_Sessions):
    """Memory for one conversation of a tool-calling loop."""

    def brief(self, task: str | None = None, *, max_tokens: int | None = None) -> str:
        """Text for the system prompt, empty when there is nothing to say. With a task, only what is about it."""
        return self._conversation.transport.run(self._conversation.brief(task, max_tokens))


class AsyncSession(_Sessions):
    """A `Session` for asyncio. Every tool that it wraps is awaited."""

    def brief(self, task: str | None = None, *, max_tokens: int | None = None) -> Awaitable[str]:
        """Text for the system prompt, empty when there is nothing to say. With a task, only what is about it."""
        return self._conversation.transport.arun(self._conversation.brief(task, max_tokens))

    def _awaits(self, execute: Callable[..., Any]) -> bool:
        return True


def _input_of(execute: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """The arguments by name. A lone mapping is the input itself."""
    if len(args) == 1 and not kwargs and isinstance(args[0], Mapping):
        return args[0]
    try:
        bound = inspect.signature(execute).bind_partial(*args).arguments
    except (TypeError, ValueError):
        return {**kwargs, **({"args": args} if args else {})}
    return {**bound, **kwargs}


def _outcome_of(observed: Observed, on_advice: Callable[[str], None] | None) -> Any:
    result, error, advice = observed.result, observed.error, observed.advice
    if observed.denied:
        raise CallDenied(advice)
    if advice and on_advice:
        on_advice(advice)
        advice = ""
    if error is not None:
        raise advised(error, advice)
    if not advice:
        return result
    return f"{result}\n\n{advice}" if isinstance(result, str) else {"result": result, "advice": advice}


def advised(error: Exception, advice: str) -> Exception:
    """A copy that `except` clauses still catch. The error itself may be shared, so it stays as it is."""
    if not advice:
        return error
    kind = type(error)
    namespace = {"__str__": lambda _: f"{error}\n\n{advice}", "__module__": kind.__module__}
    try:
        subclass: type[Exception] = type(kind.__name__, (kind,), namespace)
        copy = subclass.__new__(subclass)
    except TypeError:
        return RuntimeError(f"{error}\n\n{advice}")
    copy.args = error.args
    copy.__dict__.update(error.__dict__)
    if isinstance(error, OSError) and isinstance(copy, OSError):
        copy.errno, copy.strerror, copy.filename = error.errno, error.strerror, error.filename
    copy.__cause__ = error
    return copy
