import type { z } from "zod";
import type { Role } from "../core/actor.ts";
import type { Warning } from "../core/errors.ts";
import { fieldsOf } from "../core/fields.ts";
import { TOLD_BY_MODEL } from "../core/records/memory.ts";

/**
 * An internal operation serves Hardwon's own hooks, client, console and commands, and may change in any release.
 * It can be called by name, but has no SDK method and is in no reference, help, OpenAPI document or list of tools.
 */
type Audience = "public" | "internal";

/**
 * An operation's contract: all that a caller needs to know of it. The SDK, the CLI, HTTP, MCP and the reference
 * derive from it. What it does is the handler of the same name in `handlers/`.
 */
export interface Operation<
  Name extends string = string,
  Input extends z.ZodObject = z.ZodObject,
  Output extends z.ZodObject = z.ZodObject,
  For extends Audience = Audience,
> {
  name: Name;
  /** One or two sentences, written for both a person and a model that is choosing a tool. */
  summary: string;
  /** The least role that may call it. */
  role: Role;
  /** Public unless it says otherwise. */
  audience?: For;
  /** A strict object, so that an unknown field is refused. */
  input: Input;
  /** Fields that it doesn't list are dropped from the result. */
  output: Output;
  /** Its friendly command: `words` after `hardwon`, and the fields taken by position. The rest are flags. */
  command?: { words: string; positional?: readonly string[] };
  /** It needs its input with secrets still in it, and masks whatever it stores by itself. */
  masksItself?: boolean;
  /** With no owner named it covers the whole store, so the caller's default project and folder don't apply. */
  storeWide?(input: Record<string, unknown>): boolean;
  /** Short plain text for a terminal or a model. It never hides that nothing was found. */
  render(output: z.output<Output>): string;
}

export function defineOperation<
  const Name extends string,
  Input extends z.ZodObject,
  Output extends z.ZodObject,
  For extends Audience = "public",
>(operation: Operation<Name, Input, Output, For>): Operation<Name, Input, Output, For> {
  return operation;
}

export function isPublic({ audience }: Operation): boolean {
  return audience !== "internal";
}

/** A model never judges its own lessons, and never reports what internal operations take as verified evidence. */
export function isForModels(operation: Operation): boolean {
  return isPublic(operation) && operation.role !== "maintainer";
}

/** A model's arguments for a tool. What it says that a user said is marked, since it may have made that up. */
export function fromModel(input: Record<string, unknown>): Record<string, unknown> {
  const marked = (message: unknown): unknown => {
    const fields = fieldsOf(message);
    return fields.role === "user"
      ? { ...fields, metadata: { ...fieldsOf(fields.metadata), [TOLD_BY_MODEL]: true } }
      : message;
  };
  const { messages } = input;
  if (messages === undefined) return input;
  return { ...input, messages: Array.isArray(messages) ? messages.map(marked) : marked(messages) };
}

/** What a call gives back: its output, and anything that the caller should know. */
export type Result<Output = Record<string, unknown>> = Output & { warnings?: Warning[] };
