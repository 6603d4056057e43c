import asyncio
import json

import agents
import pytest
from conftest import NO_TAGS, RIGHT, WRONG, approve, shell
from langchain.agents import create_agent
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langchain_core.tools import ToolException, tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import Command, interrupt
from openai.types.responses import ResponseFunctionToolCall, ResponseOutputMessage, ResponseOutputText
from openinference.instrumentation.langchain import LangChainInstrumentor
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor

import hardwon
from hardwon.langchain import HardwonMiddleware
from hardwon.openai_agents import with_memory

TASK = {"messages": [("user", "Vet the e2e package")]}
RULE = "Always vet the e2e package with care."


class ScriptedChat(GenericFakeChatModel):
    heard: list = []

    def bind_tools(self, tools, **_):
        return self

    def _generate(self, messages, *args, **kwargs):
        self.heard.append(messages)
        return super()._generate(messages, *args, **kwargs)


def chat(*commands):
    calls = [{"name": "shell", "args": {"command": each}, "id": f"c{at}"} for at, each in enumerate(commands)]
    return ScriptedChat(
        messages=iter([*(AIMessage("", tool_calls=[call]) for call in calls), "Done."]), heard=[]
    )


@tool("shell")
def handled_shell(command: str) -> str:
    """Runs a command."""
    try:
        return shell(command)
    except RuntimeError as error:
        raise ToolException(str(error)) from error


handled_shell.handle_tool_error = True


def graph(model, **wrappers):
    builder = StateGraph(MessagesState)
    builder.add_node("model", lambda state: {"messages": [model.invoke(state["messages"])]})
    builder.add_node("tools", ToolNode([tool(shell)], handle_tool_errors=True, **wrappers))
    builder.add_edge(START, "model").add_edge("tools", "model").add_conditional_edges(
        "model", tools_condition
    )
    return builder.compile()


@pytest.mark.parametrize("awaited", [False, True])
def test_langchain_middleware_briefs_records_and_advises(store, project, awaited):
    approve(store, project, RULE)
    middleware = HardwonMiddleware(store, project=project)

    def run(model):
        agent = create_agent(model, [handled_shell], system_prompt="Be brief.", middleware=[middleware])
        return asyncio.run(agent.ainvoke(TASK)) if awaited else agent.invoke(TASK)

    run(chat(WRONG, RIGHT))
    run(chat(WRONG, RIGHT))
    store.memory_consolidate(project=project)
    model = chat(WRONG)
    run(model)
    system, *_, result = model.heard[-1]
    assert system.text.startswith("Be brief.") and RULE in system.text
    assert result.text.startswith(NO_TAGS) and "-tags=e2e" in result.text


def test_langgraph_tool_node_advises_and_keeps_each_user_apart(store, project):
    middleware = HardwonMiddleware(store, project=project)

    def run(thread, user, *commands):
        config = {"configurable": {"thread_id": f"{project}-{thread}", "user_id": user}}
        return graph(chat(*commands), wrap_tool_call=middleware.wrap_tool_call).invoke(TASK, config)[
            "messages"
        ]

    run(1, "ana", WRONG, RIGHT)
    run(2, "ana", WRONG, RIGHT)
    store.memory_consolidate(project=project)
    assert "-tags=e2e" in run(3, "ana", WRONG)[-2].text
    assert "-tags=e2e" not in run(4, "bo", WRONG)[-2].text


def test_an_interrupt_is_no_failure(store, project):
    @tool("shell")
    def asking(command: str) -> str:
        """Runs a command once a person agrees."""
        return interrupt("May I?")

    middleware = [HardwonMiddleware(store, project=project)]
    agent = create_agent(chat(RIGHT), [asking], middleware=middleware, checkpointer=InMemorySaver())
    config = {"configurable": {"thread_id": project}}
    assert agent.invoke(TASK, config)["__interrupt__"]
    agent.invoke(Command(resume="yes"), config)
    assert [each["metadata"]["ok"] for each in store.memory_list(project=project)["memories"]] == [True]


def test_traces_alone_give_the_lesson_that_the_sdk_gives(server, store, project):
    url, token = server
    provider = TracerProvider(resource=Resource({"service.name": project}))
    exporter = OTLPSpanExporter(f"{url}/v1/traces", headers={"authorization": f"Bearer {token}"})
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    LangChainInstrumentor().instrument(tracer_provider=provider)
    try:
        for thread in ("one", "two"):
            graph(chat(WRONG, RIGHT)).invoke(TASK, {"configurable": {"thread_id": thread}})
    finally:
        LangChainInstrumentor().uninstrument()
        provider.shutdown()

    for _ in range(2):
        run = store.session(project=project).wrap_tool("shell", shell)
        with pytest.raises(RuntimeError):
            run(WRONG)
        run(RIGHT)

    with hardwon.connect(url, token) as traced:
        for memory in (traced, store):
            memory.memory_consolidate(project=project)
        [from_traces], [from_sdk] = (
            memory.lesson_list(project=project)["lessons"] for memory in (traced, store)
        )
    assert sorted(from_traces["evidence"]) == ["one", "two"]
    assert from_traces["content_hash"] == from_sdk["content_hash"]


class ScriptedModel(agents.Model):
    def __init__(self, *commands):
        self.commands = list(commands)
        self.heard = []

    async def get_response(self, system_instructions, input, *args, **kwargs):
        self.heard.append((system_instructions, input))
        if self.commands:
            arguments = json.dumps({"command": self.commands.pop(0)})
            item = ResponseFunctionToolCall(
                type="function_call", call_id=f"c{len(self.heard)}", name="shell", arguments=arguments
            )
        else:
            text = ResponseOutputText(type="output_text", text="Done.", annotations=[])
            item = ResponseOutputMessage(
                id="m", type="message", role="assistant", status="completed", content=[text]
            )
        return agents.ModelResponse(output=[item], usage=agents.Usage(), response_id=None)

    def stream_response(self, *args, **kwargs):
        raise NotImplementedError


def test_openai_agents_are_briefed_recorded_and_advised(store, project):
    agents.set_tracing_disabled(True)
    approve(store, project, RULE)

    def run(model):
        agent = agents.Agent(
            name="vet", instructions="Be brief.", model=model, tools=[agents.function_tool(shell)]
        )
        asyncio.run(agents.Runner.run(with_memory(agent, store.session(project=project)), "Vet"))
        return model.heard[-1]

    run(ScriptedModel(WRONG, RIGHT))
    run(ScriptedModel(WRONG, RIGHT))
    store.memory_consolidate(project=project)
    instructions, items = run(ScriptedModel(WRONG))
    assert instructions.startswith("Be brief.") and RULE in instructions
    assert "-tags=e2e" in items[-1]["output"]
