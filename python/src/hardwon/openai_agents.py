"""Memory for the OpenAI Agents SDK."""

import copy
import json
from collections.abc import Mapping
from contextvars import ContextVar
from typing import Any, TypeVar

from agents import Agent, FunctionTool, RunContextWrapper
from agents.tool import (
    maybe_invoke_function_tool_failure_error_function,
    set_function_tool_failure_error_function,
)
from agents.tool_context import ToolContext

from ._describe import describe_error, describe_result
from ._session import AsyncSession, Conversation, Session, advised

Context = TypeVar("Context")

_handled: ContextVar[list[Exception]] = ContextVar("handled")
"""What the running tool raised. The SDK turns that into a fixed sentence for the model."""


def with_memory(
    agent: Agent[Context], session: Session | AsyncSession, task: str | None = None
) -> Agent[Context]:
    """A copy of the agent that is briefed, on `task` if you give it, and whose function tools are wrapped."""
    conversation = session._conversation
    briefing: str | None = None

    async def instructions(context: RunContextWrapper[Context], _: Agent[Context]) -> str:
        nonlocal briefing
        if briefing is None:
            briefing = await conversation.transport.arun(conversation.brief(task))
        return "\n\n".join(part for part in (await agent.get_system_prompt(context), briefing) if part)

    tools = [_wrapped(tool, conversation) if isinstance(tool, FunctionTool) else tool for tool in agent.tools]
    return agent.clone(instructions=instructions, tools=tools)


def _wrapped(tool: FunctionTool, conversation: Conversation) -> FunctionTool:
    async def note_error(context: RunContextWrapper[Any], error: Exception) -> str | None:
        _handled.get().append(error)
        return await maybe_invoke_function_tool_failure_error_function(
            function_tool=tool, context=context, error=error
        )

    inner = set_function_tool_failure_error_function(copy.copy(tool), note_error)

    async def invoke(context: ToolContext[Any], arguments: str) -> Any:
        errors: list[Exception] = []
        _handled.set(errors)

        def describe(result: Any) -> Mapping[str, Any]:
            return {"raised": describe_error(errors[-1])} if errors else {"result": describe_result(result)}

        call = conversation.observe(
            tool.name, _parsed(arguments), lambda: inner.on_invoke_tool(context, arguments), describe
        )
        observed = await conversation.transport.arun(call)
        result, advice = observed.result, observed.advice
        if observed.error is not None:
            raise advised(observed.error, advice)
        if observed.denied:
            return advice
        if not advice or tool.output_json_schema is not None:
            return result
        return f"{result}\n\n{advice}" if isinstance(result, str) else {"result": result, "advice": advice}

    outer = copy.copy(tool)
    outer.on_invoke_tool = invoke
    return outer


def _parsed(arguments: str) -> Any:
    try:
        return json.loads(arguments or "{}")
    except ValueError:
        return arguments
