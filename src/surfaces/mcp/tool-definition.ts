import type { Tool } from "@modelcontextprotocol/server";
import { inputSchemaOf, type JsonSchema, outputSchemaOf, typesOf } from "../../operations/json-schema.ts";
import type { Operation } from "../../operations/operation.ts";

/** The keywords that a model gains from reading. `invoke` enforces the others all the same. */
const HELPFUL = new Set(["description", "enum", "const", "default", "required"]);

/** Fields that are accepted for the sake of programs, and that a model has no use for. */
const FOR_PROGRAMS = new Set([
  "tool_calls",
  "tool_call_id",
  "timestamp",
  "idempotency_key",
  "explain",
  "user_id",
]);

/** Nearly every tool has these, and the server's instructions explain them once. */
const EXPLAINED_ONCE = new Set(["project", "cwd"]);

/** An operation as an MCP tool. Definitions are in every prompt of the agent, so they are kept short. */
export function toolDefinition(operation: Operation): Tool {
  return {
    name: operation.name,
    description: operation.summary,
    inputSchema: shorten(inputSchemaOf(operation)) as Tool["inputSchema"],
    outputSchema: outline(operation),
    annotations: onlyReads(operation) ? { readOnlyHint: true } : { destructiveHint: false },
  };
}

/** Where a field takes several forms, only the first and plainest is shown. */
function shorten({ anyOf, ...schema }: JsonSchema): JsonSchema {
  if (anyOf) return shorten({ ...anyOf[0], ...schema });
  const fields = Object.entries((schema.properties ?? {}) as Record<string, JsonSchema>)
    .filter(([name]) => !FOR_PROGRAMS.has(name))
    .map(([name, field]) => [name, shorten(EXPLAINED_ONCE.has(name) ? { type: "string" } : field)]);
  return {
    ...(schema.type && { type: [schema.type].flat()[0] }),
    ...Object.fromEntries(Object.entries(schema).filter(([keyword]) => HELPFUL.has(keyword))),
    ...(schema.properties && { properties: Object.fromEntries(fields) }),
    ...(schema.items && { items: shorten(schema.items as JsonSchema) }),
  };
}

function onlyReads({ role, input }: Operation): boolean {
  return role === "reader" && !("dry_run" in input.shape);
}

/** Only the fields that every result has, and their types. Its words are all in `text`, so other strings are not promised. */
function outline(operation: Operation): Tool["outputSchema"] {
  const { properties, required = [] } = outputSchemaOf(operation);
  const certain = Object.fromEntries(
    Object.entries(properties).filter(
      ([name]) => required.includes(name) && !typesOf(properties[name] ?? {}).includes("string"),
    ),
  );
  return {
    type: "object",
    properties: mapValues({ ...certain, text: { type: "string" } } as Record<string, JsonSchema>, (field) => {
      const [type, ...others] = typesOf(field);
      return type && others.length === 0 ? { type } : {};
    }),
  };
}

function mapValues<From, To>(record: Record<string, From>, convert: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, convert(value)]));
}
