import {
  type ArgumentsOf,
  OPERATIONS_BY_METHOD,
  type OperationMethods,
  type OperationName,
  type OutputOf,
  operationNamed,
} from "../operations/catalogue.ts";
import { isPublic, type Operation, type Result } from "../operations/operation.ts";

export interface Operations extends OperationMethods {
  /** Calls an operation by its name. Expected failures reject with a `HardwonError`. */
  call<Name extends OperationName>(name: Name, ...input: ArgumentsOf<Name>): Promise<OutputOf<Name>>;
}

/** Gives `send` its typed face: `call`, and one method per public operation. */
export function bindOperations(send: (operation: Operation, input: unknown) => Promise<Result>): Operations {
  const methods = Object.entries(OPERATIONS_BY_METHOD)
    .filter(([, operation]) => isPublic(operation))
    .map(([method, operation]) => [method, (input: unknown) => send(operation, input)]);
  return {
    ...Object.fromEntries(methods),
    call: async (name: string, input: unknown) => send(operationNamed(name), input),
  };
}

/** Calls an operation that is only known at run time, with input that nothing has checked yet. */
export function callOperation(memory: Operations, operation: Operation, input: unknown): Promise<Result> {
  return (memory.call as (name: string, input: unknown) => Promise<Result>)(operation.name, input);
}
