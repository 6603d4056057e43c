import { setTimeout as sleep } from "node:timers/promises";
import type { APICallError } from "ai";
import { SECOND } from "../../core/clock.ts";
import { messageOf } from "../../core/errors.ts";
import { ModelError } from "../../core/ports/model.ts";
import { excerpt } from "../../core/wording.ts";
import { maskSecrets } from "../../screening/index.ts";

const FIRST_PAUSE = 250;

interface Patience {
  name: string;
  timeout_ms: number;
  max_retries: number;
}

/** What the AI SDK's providers put on a failed request. Any other error has none of it. */
type Failure = Partial<Pick<APICallError, "statusCode" | "responseHeaders" | "isRetryable">>;

/** Runs `call`, and again after a passing failure, all within one time limit. Throws a ModelError. */
export async function withRetries<T>(
  { name, timeout_ms, max_retries }: Patience,
  call: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const deadline = performance.now() + timeout_ms;
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), timeout_ms);
  // Raced against the call, since a model may ignore its signal.
  const expiry = new Promise<never>((_, reject) => controller.signal.addEventListener("abort", reject));
  try {
    for (let retries = 0; ; retries++) {
      try {
        return await Promise.race([call(controller.signal), expiry]);
      } catch (error) {
        if (controller.signal.aborted) throw timedOut(name, timeout_ms);
        const failure: Failure = Object(error);
        const pause = askedPause(failure) ?? FIRST_PAUSE * 2 ** retries * (1 + Math.random() / 2);
        const worthIt = failure.isRetryable && retries < max_retries && performance.now() + pause < deadline;
        if (!worthIt) throw explain(name, error);
        await sleep(pause);
      }
    }
  } finally {
    clearTimeout(timer);
  }
}

/** Retry-After holds seconds or a date. */
function askedPause({ responseHeaders: headers = {} }: Failure): number | undefined {
  const after = headers["retry-after"] ?? "";
  const pause = [
    Number.parseFloat(headers["retry-after-ms"] ?? ""),
    Number.parseFloat(after) * SECOND,
    Date.parse(after) - Date.now(),
  ].find(Number.isFinite);
  return pause === undefined ? undefined : Math.max(0, pause);
}

function timedOut(name: string, timeout_ms: number): ModelError {
  const message = `${name} did not answer within ${timeout_ms / SECOND} s.`;
  return new ModelError("timed_out", message, "Check the server, or raise the model's timeout_ms.");
}

/** The cause is not attached: it holds the whole request. */
function explain(name: string, error: unknown): ModelError {
  const failure: Failure = Object(error);
  const { statusCode: status, isRetryable } = failure;
  const detail = excerpt(maskSecrets(messageOf(error)), 200).replace(/\.$/, "");
  const message = `${name} failed${status ? ` with HTTP ${status}` : ""}${detail && `: ${detail}`}.`;
  if (status === 401 || status === 403)
    return new ModelError("unauthorised", message, "Check the model's api_key.");
  if (status === 404) {
    return new ModelError(
      "unknown_model",
      message,
      "Check the model's name, and its base_url, which usually ends in /v1.",
    );
  }
  if (!isRetryable)
    return new ModelError("refused", message, "Run `hardwon doctor`, which tries the model's settings.");
  if (!status) return new ModelError("unreachable", message, "Check that the server is running at base_url.");
  const pause = askedPause(failure);
  return new ModelError(
    "busy",
    message,
    `Try again ${pause ? `in ${Math.ceil(pause / SECOND)} s` : "later"}.`,
    { status },
  );
}
