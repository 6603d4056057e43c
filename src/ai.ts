import { jsonSchema, type ModelMessage, type ToolSet, tool } from "ai";
import type { AgentKit } from "./agent/agent-kit.ts";
import type { SessionOptions } from "./agent/tool-session.ts";
import { wrapAiTool } from "./agent/wrap-ai-tool.ts";
import type { OperationName } from "./operations/catalogue.ts";

interface CommonOptions extends SessionOptions {
  system?: string | undefined;
  tools?: ToolSet | undefined;
  /** The operations that the model may call itself. `[]` gives it none. */
  memory_tools?: readonly OperationName[] | undefined;
}

export interface MemoryOptions extends CommonOptions {
  /** The task. It also chooses the lessons to start with. */
  prompt: string;
}

export interface ChatOptions extends CommonOptions {
  /** The conversation. The user's last message chooses the lessons to start with. */
  messages: ModelMessage[];
}

type Briefed<Task> = Task & { system?: string; tools: ToolSet };
type Memory = Pick<AgentKit, "session">;

/** Arguments for the AI SDK's `generateText` or `streamText`: a briefed prompt, your tools wrapped, and the memory's. */
export function withMemory(
  memory: Memory,
  options: ChatOptions,
): Promise<Briefed<{ messages: ModelMessage[] }>>;
export function withMemory(memory: Memory, options: MemoryOptions): Promise<Briefed<{ prompt: string }>>;
export async function withMemory(
  memory: Memory,
  { prompt, messages, system, tools = {}, memory_tools, ...options }: Partial<MemoryOptions & ChatOptions>,
): Promise<Briefed<object>> {
  const session = memory.session(options);
  const own = session
    .tools(memory_tools)
    .map(({ name, description, parameters, execute }) => [
      name,
      tool({ description, inputSchema: jsonSchema(parameters as object), execute }),
    ]);
  const wrapped = Object.entries(tools).map(([name, given]) => [name, wrapAiTool(session, name, given)]);
  const briefed = [system, await session.brief(prompt ?? lastRequest(messages))].filter(Boolean).join("\n\n");
  return {
    ...(messages ? { messages } : { prompt }),
    ...(briefed && { system: briefed }),
    tools: Object.fromEntries([...own, ...wrapped]),
  };
}

function lastRequest(messages: readonly ModelMessage[] = []): string | undefined {
  const content = messages.findLast((message) => message.role === "user")?.content;
  if (typeof content !== "object") return content;
  return content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
}
