"""Memory for LangChain's `create_agent`, and for LangGraph's `ToolNode`."""

from collections import OrderedDict
from collections.abc import Awaitable, Callable, Mapping
from threading import Lock
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain_core.messages import AnyMessage, HumanMessage, SystemMessage, ToolMessage
from langgraph.config import get_config
from langgraph.errors import GraphBubbleUp
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.types import Command
from typing_extensions import Unpack

from ._describe import describe_result
from ._memory import Connection
from ._session import Conversation, Place, advised
from ._transport import Routine

ToolResult = ToolMessage | Command[Any]

_THREADS_KEPT = 1000


class _Paused(BaseException):
    """Carries a graph's interrupt past the memory, for which the call has neither failed nor worked."""


class _Thread:
    def __init__(self, conversation: Conversation) -> None:
        self.conversation = conversation
        self.briefed_on: str | None = None
        self.briefing = ""


class HardwonMiddleware(AgentMiddleware):
    """Briefs the model on each task, records tool calls, and adds cautions and advice to their results.

    A run's `thread_id` is its session, and its `user_id` (in `configurable`) its user. In a graph of your own, give
    `ToolNode` the methods `wrap_tool_call` and `awrap_tool_call`.
    """

    def __init__(self, memory: Connection, **place: Unpack[Place]) -> None:
        super().__init__()
        self._transport = memory._transport
        self._place: Place = {**memory._here(), **place}
        self._threads: OrderedDict[tuple[object, ...], _Thread] = OrderedDict()
        self._lock = Lock()

    def wrap_model_call(
        self, request: ModelRequest, handler: Callable[[ModelRequest], ModelResponse]
    ) -> ModelResponse:
        return handler(self._transport.run(self._briefed(request)))

    async def awrap_model_call(
        self, request: ModelRequest, handler: Callable[[ModelRequest], Awaitable[ModelResponse]]
    ) -> ModelResponse:
        return await handler(await self._transport.arun(self._briefed(request)))

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], ToolResult]
    ) -> ToolResult:
        def execute() -> ToolResult:
            try:
                return handler(request)
            except GraphBubbleUp as signal:
                raise _Paused(signal) from None

        try:
            return self._transport.run(self._observed(request, execute))
        except _Paused as paused:
            raise paused.args[0] from None

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[ToolResult]]
    ) -> ToolResult:
        async def execute() -> ToolResult:
            try:
                return await handler(request)
            except GraphBubbleUp as signal:
                raise _Paused(signal) from None

        try:
            return await self._transport.arun(self._observed(request, execute))
        except _Paused as paused:
            raise paused.args[0] from None

    def _briefed(self, request: ModelRequest) -> Routine[ModelRequest]:
        thread = self._thread_of(request.messages)
        task = next((each.text for each in reversed(request.messages) if isinstance(each, HumanMessage)), "")
        if task != thread.briefed_on:
            thread.briefing = yield from thread.conversation.brief(task)
            thread.briefed_on = task
        if not thread.briefing:
            return request
        system = request.system_message or SystemMessage("")
        return request.override(
            system_message=system.model_copy(update={"content": _with(system, thread.briefing)})
        )

    def _observed(self, request: ToolCallRequest, execute: Callable[[], Any]) -> Routine[ToolResult]:
        call, state = request.tool_call, request.state
        messages = (
            state.get("messages", []) if isinstance(state, Mapping) else getattr(state, "messages", state)
        )
        conversation = self._thread_of(messages if isinstance(messages, list) else []).conversation
        observed = yield from conversation.observe(call["name"], call["args"], execute, _describe)
        result: ToolResult = observed.result
        if observed.denied:
            return ToolMessage(observed.advice, tool_call_id=call["id"], name=call["name"], status="error")
        if observed.error is not None:
            raise advised(observed.error, observed.advice)
        if observed.advice and isinstance(result, ToolMessage):
            return result.model_copy(update={"content": _with(result, observed.advice)})
        return result

    def _thread_of(self, messages: list[AnyMessage]) -> _Thread:
        """Without a `thread_id`, a conversation is known by its first message."""
        configured = get_config().get("configurable", {})
        named = {"session_id": configured.get("thread_id"), "user_id": configured.get("user_id")}
        given: Any = {name: str(value) for name, value in named.items() if value is not None}
        key = (named["session_id"] or (messages[0].id if messages else None), named["user_id"])
        with self._lock:
            thread = self._threads.pop(key, None) or _Thread(
                Conversation(self._transport, {**given, **self._place})
            )
            self._threads[key] = thread
            if len(self._threads) > _THREADS_KEPT:
                self._threads.popitem(last=False)
        return thread


def _describe(result: ToolResult) -> Mapping[str, Any]:
    if not isinstance(result, ToolMessage):
        return {"result": ""}
    return {
        "result": describe_result(str(result.text)),
        **({"failed": True} if result.status == "error" else {}),
    }


def _with(message: SystemMessage | ToolMessage, text: str) -> str | list[Any]:
    content = message.content
    return (
        f"{content}\n\n{text}".lstrip()
        if isinstance(content, str)
        else [*content, {"type": "text", "text": text}]
    )
