import type { z } from "zod";
import type { Context } from "../core/context.ts";
import { HardwonError } from "../core/errors.ts";
import { nearest } from "../core/nearest.ts";
import * as all from "./contracts/index.ts";
import { isPublic, type Operation, type Result } from "./operation.ts";

type ByMethod = typeof all;
type ByName = { [Method in keyof ByMethod as ByMethod[Method]["name"]]: ByMethod[Method] };

export type OperationName = keyof ByName;
export type InputOf<Name extends OperationName> = z.input<ByName[Name]["input"]>;
export type OutputOf<Name extends OperationName> = Result<z.output<ByName[Name]["output"]>>;

/** The input may be left out when none of its fields is required. */
export type ArgumentsOf<Name extends OperationName> =
  Record<never, never> extends InputOf<Name> ? [input?: InputOf<Name>] : [input: InputOf<Name>];

type PublicMethod = {
  [Method in keyof ByMethod]: "internal" extends ByMethod[Method]["audience"] ? never : Method;
}[keyof ByMethod];

/** One method per public operation: `playbookRecall(input)` for `playbook_recall`. */
export type OperationMethods = {
  [Method in PublicMethod]: (
    ...input: ArgumentsOf<ByMethod[Method]["name"]>
  ) => Promise<OutputOf<ByMethod[Method]["name"]>>;
};

/** Does what the contract of this name promises. Expected failures are thrown as `HardwonError`, before any write. */
export type Handler<Name extends OperationName> = (
  context: Context,
  input: z.output<ByName[Name]["input"]>,
) => Promise<z.input<ByName[Name]["output"]>>;

/** A handler for every contract. */
export type Handlers = { [Method in keyof ByMethod]: Handler<ByMethod[Method]["name"]> };

export const OPERATIONS_BY_METHOD: Readonly<Record<string, Operation>> = all;
export const OPERATIONS: readonly Operation[] = Object.values(OPERATIONS_BY_METHOD);
export const PUBLIC_OPERATIONS: readonly Operation[] = OPERATIONS.filter(isPublic);

export function operationNamed(name: string): Operation {
  const operation = OPERATIONS.find((candidate) => candidate.name === name);
  if (operation) return operation;
  const names = PUBLIC_OPERATIONS.map((candidate) => candidate.name);
  const meant = nearest(String(name), names);
  throw new HardwonError(
    "invalid_input",
    `There is no operation named "${name}".${meant ? ` Did you mean ${meant}?` : ""}`,
    `The operations are: ${names.join(", ")}.`,
  );
}
