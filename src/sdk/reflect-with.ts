import type { Progress } from "../core/context.ts";
import type { Model } from "../core/ports/model.ts";
import { askForDrafts, type Reflected, reflectInTurn } from "../learn/index.ts";
import type { Runtime } from "../operations/invoke.ts";
import type { Operations } from "./bind-operations.ts";

export interface Reflector {
  model: Model;
  /** Where the day's tokens are counted. It is on this computer, even when the digests come from a server. */
  ledger: Runtime;
  /** With neither, every project. */
  project?: string | undefined;
  cwd?: string | undefined;
  /** The most digests to send. */
  most: number;
  progress?(progress: Progress): void;
}

/** Has a model on this side of the connection answer the digests that are due. It needs only an agent's role. */
export function reflectWith(
  memory: Operations,
  { model, ledger, project, cwd, most, progress = () => undefined }: Reflector,
): Promise<Reflected> {
  const context = { ...ledger, model, progress, warn: () => undefined };
  return reflectInTurn(
    {
      prepare: () => memory.reflectionPrepare({ project, cwd }),
      ask: (request) => askForDrafts(context, request),
      submit: (id, reply) => memory.reflectionSubmit({ id, reply, model: model.name.slice(0, 80) }),
      progress,
    },
    most,
  );
}
