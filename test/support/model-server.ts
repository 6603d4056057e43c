import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export interface SeenRequest {
  path: string;
  headers: Record<string, unknown>;
  body: Record<string, unknown>;
  at: number;
}

/** A string is a reply with that text. */
export type Step =
  | string
  | { text: string; cut_off?: boolean; reasoning?: string; tokens?: number }
  | { status: number; headers?: Record<string, string>; message?: string }
  | { hang: true };

/**
 * A local server that speaks both OpenAI's and Anthropic's protocol, closed when the running test ends.
 * It takes `steps` in order, and then the last one for ever.
 */
export async function modelServer(...steps: (Step | ((request: SeenRequest) => Step))[]) {
  const requests: SeenRequest[] = [];
  const server = createServer(async (request, response) => {
    const body = (await json(request)) as Record<string, unknown>;
    const seen = { path: request.url ?? "", headers: request.headers, body, at: performance.now() };
    const scripted = steps[Math.min(requests.length, steps.length - 1)] ?? "";
    requests.push(seen);
    const given = typeof scripted === "function" ? scripted(seen) : scripted;
    const step = typeof given === "string" ? { text: given } : given;
    if ("hang" in step) return;
    if ("status" in step) {
      response.writeHead(step.status, { "content-type": "application/json", ...step.headers });
      response.end(
        JSON.stringify({ type: "error", error: { type: "error", message: step.message ?? "No" } }),
      );
      return;
    }
    response.writeHead(200, { "content-type": "application/json" });
    response.end(JSON.stringify(seen.path.endsWith("/messages") ? asAnthropic(step) : asOpenAi(step)));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => new Promise<void>((resolve) => server.close(() => resolve()).closeAllConnections());
  onTestFinished(close);
  const base_url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return { requests, close, model: { base_url, name: "tiny" } };
}

type Reply = Extract<Step, { text: string }>;

function asOpenAi({ text, cut_off, reasoning, tokens = 100 }: Reply) {
  const message = { role: "assistant", content: text, reasoning_content: reasoning };
  return {
    choices: [{ message, finish_reason: cut_off ? "length" : "stop" }],
    usage: { prompt_tokens: tokens - 10, completion_tokens: 10 },
  };
}

function asAnthropic({ text, cut_off, reasoning, tokens = 100 }: Reply) {
  const thinking = reasoning ? [{ type: "thinking", thinking: reasoning, signature: "s" }] : [];
  return {
    type: "message",
    content: [...thinking, { type: "text", text }],
    stop_reason: cut_off ? "max_tokens" : "end_turn",
    usage: { input_tokens: tokens - 10, output_tokens: 10 },
  };
}
