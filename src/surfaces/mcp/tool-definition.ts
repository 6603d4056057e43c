import type { Tool } from "@modelcontextprotocol/server";
import { inputSchemaOf, type JsonSchema, outputSchemaOf, typesOf } from "../../operations/json-schema.ts";
import type { Operation } from "../../operations/operation.ts";

/** Bounds that a model gains nothing from reading. `invoke` enforces them all the same. */
const UNHELPFUL = new Set(["minLength", "maxLength", "pattern", "maximum", "maxItems", "propertyNames"]);

/** An operation as an MCP tool. Definitions are in every prompt of the agent, so they are kept short. */
export function toolDefinition(operation: Operation): Tool {
  return {
    name: operation.name,
    description: operation.summary,
    inputSchema: shorten(inputSchemaOf(operation)) as Tool["inputSchema"],
    outputSchema: outline(operation),
    annotations: operation.role === "reader" ? { readOnlyHint: true } : { destructiveHint: false },
  };
}

function shorten(schema: JsonSchema): JsonSchema {
  const { properties, items, anyOf, additionalProperties, ...rest } = schema;
  return {
    ...Object.fromEntries(Object.entries(rest).filter(([keyword]) => !UNHELPFUL.has(keyword))),
    ...(properties && { properties: mapValues(properties as Record<string, JsonSchema>, shorten) }),
    ...(items && { items: shorten(items as JsonSchema) }),
    ...(anyOf && { anyOf: anyOf.map(shorten) }),
  };
}

/** Only the fields that every result has, and their types. */
function outline(operation: Operation): Tool["outputSchema"] {
  const { properties, required = [] } = outputSchemaOf(operation);
  const certain = Object.fromEntries(Object.entries(properties).filter(([name]) => required.includes(name)));
  return {
    type: "object",
    properties: mapValues(certain, (field) => {
      const [type, ...others] = typesOf(field);
      return type && others.length === 0 ? { type } : {};
    }),
  };
}

function mapValues<From, To>(record: Record<string, From>, convert: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, convert(value)]));
}
