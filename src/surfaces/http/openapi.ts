import { VERSION } from "../../core/version.ts";
import { PUBLIC_OPERATIONS } from "../../operations/catalogue.ts";
import { LOCAL_FIELDS } from "../../operations/invoke.ts";
import { inputSchemaOf, type ObjectSchema, outputSchemaOf } from "../../operations/json-schema.ts";
import type { Operation } from "../../operations/operation.ts";

const text = { type: "string" };
const reference = (name: string): object => ({ $ref: `#/components/schemas/${name}` });
const json = (schema: object): object => ({ "application/json": { schema } });

export function openApiDocument(): object {
  return {
    openapi: "3.1.0",
    info: { title: "Hardwon", version: VERSION, license: { name: "MIT", identifier: "MIT" } },
    security: [{ token: [] }],
    paths: Object.fromEntries(
      PUBLIC_OPERATIONS.map((operation) => [`/api/${operation.name}`, { post: describe(operation) }]),
    ),
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      schemas: {
        Warning: { type: "object", properties: { code: text, message: text }, required: ["code", "message"] },
        Failure: {
          type: "object",
          properties: {
            error: {
              type: "object",
              properties: { code: text, message: text, hint: text },
              required: ["code", "message", "hint"],
            },
          },
          required: ["error"],
        },
      },
    },
  };
}

function describe(operation: Operation): object {
  const output = outputSchemaOf(operation);
  const warnings = { type: "array", items: reference("Warning") };
  return {
    operationId: operation.name,
    summary: operation.summary,
    description: `Needs the ${operation.role} role.`,
    requestBody: { content: json(withoutLocalFields(inputSchemaOf(operation))) },
    responses: {
      200: {
        description: "The result",
        content: json({ ...output, properties: { ...output.properties, warnings } }),
      },
      default: { description: "A refusal or a failure", content: json(reference("Failure")) },
    },
  };
}

function withoutLocalFields(schema: ObjectSchema): ObjectSchema {
  const isRemote = (name: string): boolean => !LOCAL_FIELDS.some((local) => local === name);
  return {
    ...schema,
    properties: Object.fromEntries(Object.entries(schema.properties).filter(([name]) => isRemote(name))),
    ...(schema.required && { required: schema.required.filter(isRemote) }),
  };
}
