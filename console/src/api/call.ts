import { refusalForPeople } from "./for-people.ts";
import { currentSecret, setSecret } from "./session.ts";
import type { InputOf, OperationName, OutputOf } from "./types.ts";

/** A refusal by the server, or the failure to reach it. */
export class CallError extends Error {
  readonly status: number;
  readonly code: string;
  readonly hint: string;

  constructor(status: number, { code, message, hint }: { code: string; message: string; hint: string }) {
    super(message);
    this.status = status;
    this.code = code;
    this.hint = hint;
  }
}

/** The console's only way to the store. It throws nothing but `CallError`, and signs out when the token is refused. */
export async function call<Name extends OperationName>(
  name: Name,
  input: InputOf<Name>,
  signal?: AbortSignal,
): Promise<OutputOf<Name>> {
  const secret = currentSecret();
  const response = await fetch(`/api/${name}`, {
    method: "POST",
    headers: { authorization: `Bearer ${secret}`, "content-type": "application/json" },
    body: JSON.stringify(input),
    signal,
  }).catch(() => unavailable(0, "The server can't be reached."));
  const body = await response
    .json()
    .catch(() => unavailable(response.status, `The answer (status ${response.status}) is not Hardwon's.`));
  if (response.ok) return body;
  if (!body?.error?.code) unavailable(response.status, `The server answered with status ${response.status}.`);
  const error = new CallError(response.status, { ...body.error, ...refusalForPeople(body.error) });
  if (response.status === 401 && secret === currentSecret()) setSecret(null, error);
  throw error;
}

function unavailable(status: number, message: string): never {
  const hint = "Check that `hardwon ui` or `hardwon serve` is still running.";
  throw new CallError(status, { code: "unavailable", message, hint });
}
