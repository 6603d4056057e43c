import type { Result } from "../operations/invoke.ts";
import type { Operation } from "../operations/operation.ts";
import type { Operations } from "../sdk/bind-operations.ts";

/** Calls an operation that is only known at run time, with input that nothing has checked yet. */
export function callOperation(memory: Operations, operation: Operation, input: unknown): Promise<Result> {
  return (memory.call as (name: string, input: unknown) => Promise<Result>)(operation.name, input);
}
