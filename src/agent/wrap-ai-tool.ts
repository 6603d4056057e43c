import type { Tool, ToolExecutionOptions } from "ai";
import type { Session } from "./agent-kit.ts";

type ModelOutput = Awaited<ReturnType<NonNullable<Tool["toModelOutput"]>>>;

/** An AI SDK tool with memory. One that converts its own result gets it untouched, and the advice is added afterwards. */
export function wrapAiTool(session: Session, name: string, given: Tool): Tool {
  const { toModelOutput } = given;
  const execute = given.execute?.bind(given);
  if (!execute) return given;
  const streams = Object.prototype.toString.call(given.execute) === "[object AsyncGeneratorFunction]";
  const adviceByCall = new Map<string, string>();

  return {
    ...given,
    execute(input: unknown, call: ToolExecutionOptions) {
      const onAdvice = toModelOutput && ((advice: string) => void adviceByCall.set(call.toolCallId, advice));
      const wrapped = streams
        ? session.wrapStream(name, () => execute(input, call), { onAdvice })
        : session.wrapTool(name, () => finalOf(execute(input, call)), { onAdvice });
      return wrapped(input);
    },
    ...(toModelOutput && {
      async toModelOutput(result: Parameters<typeof toModelOutput>[0]) {
        const advice = adviceByCall.get(result.toolCallId);
        const output = await toModelOutput(result);
        return advice === undefined ? output : withAdvice(output, advice);
      },
    }),
  } as Tool;
}

/** The SDK must be told at once whether a tool streams, and an ordinary function shows that only after it was let run. */
async function finalOf(result: unknown): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(result))) return result;
  let last: unknown;
  for await (const part of result as AsyncIterable<unknown>) last = part;
  return last;
}

function withAdvice(output: ModelOutput, advice: string): ModelOutput {
  switch (output.type) {
    case "text":
    case "error-text":
      return { ...output, value: `${output.value}\n\n${advice}` };
    case "json":
    case "error-json":
      return { ...output, value: { result: output.value, advice } };
    case "content":
      return { ...output, value: [...output.value, { type: "text", text: advice }] };
    default:
      return output;
  }
}
