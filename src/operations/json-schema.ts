import { z } from "zod";
import type { Operation } from "./operation.ts";

export type JsonSchema = z.core.JSONSchema.JSONSchema;

export interface ObjectSchema extends JsonSchema {
  type: "object";
  properties: Record<string, JsonSchema>;
}

export function inputSchemaOf(operation: Pick<Operation, "input">): ObjectSchema {
  return toObjectSchema(operation.input, "input");
}

export function outputSchemaOf(operation: Pick<Operation, "output">): ObjectSchema {
  return toObjectSchema(operation.output, "output");
}

/** The JSON types that a value may have, through any unions. Empty when it may be anything. */
export function typesOf(schema: JsonSchema): string[] {
  const alternatives = schema.anyOf ?? schema.oneOf;
  return alternatives ? [...new Set(alternatives.flatMap(typesOf))] : [schema.type ?? []].flat();
}

function toObjectSchema(schema: z.ZodObject, io: "input" | "output"): ObjectSchema {
  const { $schema, ...converted } = z.toJSONSchema(schema, { io, unrepresentable: "any" });
  return { properties: {}, ...converted } as ObjectSchema;
}
