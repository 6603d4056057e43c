import { jsonSchema, type Tool, type ToolSet, tool } from "ai";
import type { AgentKit } from "./agent/agent-kit.ts";
import type { SessionOptions } from "./agent/tool-session.ts";
import type { OperationName } from "./operations/catalogue.ts";

export interface MemoryOptions extends SessionOptions {
  /** The task. It also chooses the lessons to start with. */
  prompt: string;
  system?: string | undefined;
  tools?: ToolSet | undefined;
  /** The operations that the model may call itself. `[]` gives it none. */
  memory_tools?: readonly OperationName[] | undefined;
}

/** Arguments for the AI SDK's `generateText` or `streamText`: a briefed prompt, your tools wrapped, and the memory's. */
export async function withMemory(
  memory: Pick<AgentKit, "session">,
  { prompt, system, tools = {}, memory_tools, ...options }: MemoryOptions,
): Promise<{ prompt: string; system?: string; tools: ToolSet }> {
  const session = memory.session(options);
  const own = session
    .tools(memory_tools)
    .map(({ name, description, parameters, execute }) => [
      name,
      tool({ description, inputSchema: jsonSchema(parameters as object), execute }),
    ]);
  const wrapped = Object.entries(tools).map(([name, given]) => [
    name,
    isWrappable(given) ? { ...given, execute: session.wrapTool(name, given.execute) } : given,
  ]);
  const briefed = [system, await session.brief(prompt)].filter(Boolean).join("\n\n");
  return { prompt, ...(briefed && { system: briefed }), tools: Object.fromEntries([...own, ...wrapped]) };
}

/** Advice changes a result's shape, which a tool that streams its result or converts it by itself can't take. */
function isWrappable(given: Tool): given is Tool & { execute: NonNullable<Tool["execute"]> } {
  const { execute, toModelOutput } = given;
  return execute !== undefined && !toModelOutput && execute.constructor.name !== "AsyncGeneratorFunction";
}
