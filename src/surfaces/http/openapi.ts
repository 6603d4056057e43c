import { z } from "zod";
import { preconditionsInputSchema } from "../../conditions/index.ts";
import { canonicalJson } from "../../core/digest.ts";
import { auditEventSchema } from "../../core/records/audit-event.ts";
import { preconditionsSchema } from "../../core/records/environment.ts";
import { planStepSchema, statedFactSchema } from "../../core/records/fact.ts";
import { checkSchema, lessonSchema } from "../../core/records/lesson.ts";
import { sourceSchema } from "../../core/records/lesson-content.ts";
import { memorySchema, scoreExplanationSchema } from "../../core/records/memory.ts";
import { reviewCardSchema } from "../../core/records/reports.ts";
import { openItemSchema, sessionSummarySchema } from "../../core/records/summary.ts";
import { VERSION } from "../../core/version.ts";
import { PUBLIC_OPERATIONS } from "../../operations/catalogue.ts";
import { recall } from "../../operations/contracts/memories.ts";
import { stepSchema } from "../../operations/contracts/runs.ts";
import { messageSchema } from "../../operations/contracts/writing.ts";
import { LOCAL_FIELDS } from "../../operations/invoke.ts";
import {
  inputSchemaOf,
  type JsonSchema,
  type ObjectSchema,
  outputSchemaOf,
} from "../../operations/json-schema.ts";
import type { Operation } from "../../operations/operation.ts";
import { TRACES_PATH } from "./trace-route.ts";

const warningSchema = z.object({ code: z.string(), message: z.string() });
const errorSchema = warningSchema.extend({ hint: z.string() });

/** The records that have names of their own. A part is listed before whatever holds it. */
const GIVEN = {
  Fact: statedFactSchema,
  Message: messageSchema,
  Step: stepSchema,
  PreconditionsInput: preconditionsInputSchema,
};
const RETURNED = {
  Warning: warningSchema,
  Error: errorSchema,
  Failure: z.object({ error: errorSchema }),
  Memory: memorySchema,
  ScoreExplanation: scoreExplanationSchema,
  RecalledMemory: recall.output.shape.results.element,
  Finding: checkSchema.shape.findings.element,
  Preconditions: preconditionsSchema,
  Source: sourceSchema,
  Check: checkSchema,
  Lesson: lessonSchema,
  ReviewCard: reviewCardSchema,
  PlanStep: planStepSchema,
  OpenItem: openItemSchema,
  Summary: sessionSummarySchema.shape.summary,
  AuditEvent: auditEventSchema,
};

/** OpenTelemetry defines the messages of this route, so they are named here and not spelled out. */
const OTLP = { "application/json": { schema: { type: "object" } }, "application/x-protobuf": {} };
const TRACE_EXPORT = {
  operationId: "trace_export",
  summary: "Record OpenTelemetry traces, sent as OTLP over HTTP, gzipped or not.",
  description: "Needs the agent role.",
  externalDocs: { url: "https://opentelemetry.io/docs/specs/otlp/#otlphttp" },
  parameters: [
    {
      name: "project",
      in: "query",
      description: "Overrides what the spans name",
      schema: { type: "string" },
    },
  ],
  requestBody: { description: "An ExportTraceServiceRequest", required: true, content: OTLP },
  responses: {
    200: { description: "An ExportTraceServiceResponse, which counts unreadable spans", content: OTLP },
    default: { description: "A Status with the cause", content: OTLP },
  },
};

/**
 * The public operations in OpenAPI 3.1. Every object has a name, so that generated clients get readable types.
 * `local` adds the fields that name files, which only a store on the caller's own computer takes, and leaves out
 * the route for traces, which is no operation.
 */
export function openApiDocument({ local = false } = {}): object {
  const named = new NamedSchemas();
  for (const [name, input] of Object.entries(GIVEN)) named.add(name, inputSchemaOf({ input }));
  for (const [name, output] of Object.entries(RETURNED))
    named.add(name, openEnded(outputSchemaOf({ output })));
  const paths = PUBLIC_OPERATIONS.map((operation) => [
    `/api/${operation.name}`,
    { post: describe(operation, named, local) },
  ]);
  return {
    openapi: "3.1.0",
    info: { title: "Hardwon", version: VERSION, license: { name: "MIT", identifier: "MIT" } },
    security: [{ token: [] }],
    paths: { ...Object.fromEntries(paths), ...(!local && { [TRACES_PATH]: { post: TRACE_EXPORT } }) },
    components: { securitySchemes: { token: { type: "http", scheme: "bearer" } }, schemas: named.schemas },
  };
}

function describe(operation: Operation, named: NamedSchemas, local: boolean): object {
  const name = pascalCase(operation.name);
  const input = local ? inputSchemaOf(operation) : withoutLocalFields(inputSchemaOf(operation));
  const output = outputSchemaOf({
    output: operation.output.extend({ warnings: z.array(warningSchema).optional() }),
  });
  return {
    operationId: operation.name,
    summary: operation.summary,
    description: `Needs the ${operation.role} role.`,
    requestBody: { content: json(named.add(`${name}Input`, input)) },
    responses: {
      200: { description: "The result", content: json(named.add(`${name}Output`, openEnded(output))) },
      default: { description: "A refusal or a failure", content: json(referenceTo("Failure")) },
    },
  };
}

/**
 * The document's `components.schemas`. An object inside another becomes a reference: to the schema that already has
 * its shape, or else to a new one named after its place, such as `HealthReportOutputQueue`.
 */
class NamedSchemas {
  readonly schemas: Record<string, JsonSchema> = {};
  private readonly namesByShape = new Map<string, string>();

  add(name: string, schema: JsonSchema): JsonSchema {
    if (name in this.schemas) throw new Error(`Two schemas are named ${name}.`);
    const shape = canonicalJson(schema);
    if (!this.namesByShape.has(shape)) this.namesByShape.set(shape, name);
    const fields = Object.entries((schema.properties ?? {}) as Record<string, JsonSchema>);
    const properties = fields.map(([key, field]) => [key, this.refer(`${name}${pascalCase(key)}`, field)]);
    this.schemas[name] = { ...schema, properties: Object.fromEntries(properties) };
    return referenceTo(name);
  }

  private refer(place: string, schema: JsonSchema): JsonSchema {
    if (schema.properties) {
      // These two belong to the field that holds the object.
      const { description, default: fallback, ...shape } = schema;
      const known = this.namesByShape.get(canonicalJson(shape));
      return { ...(known ? referenceTo(known) : this.add(place, shape)), description, default: fallback };
    }
    const { items, additionalProperties: values, anyOf, oneOf } = schema;
    return {
      ...schema,
      ...(items && { items: this.refer(`${place}Item`, items as JsonSchema) }),
      ...(typeof values === "object" && { additionalProperties: this.refer(`${place}Value`, values) }),
      ...(anyOf && {
        anyOf: anyOf.map((form) => this.refer(place, form)),
      }),
      ...(oneOf && { oneOf: oneOf.map((form, index) => this.refer(`${place}Form${index + 1}`, form)) }),
    };
  }
}

/** A later server may return more fields, and a generated client must not refuse them. */
function openEnded(schema: JsonSchema): JsonSchema {
  return JSON.parse(JSON.stringify(schema), (key, value) =>
    key === "additionalProperties" && value === false ? undefined : value,
  );
}

function withoutLocalFields(schema: ObjectSchema): ObjectSchema {
  const isRemote = (name: string): boolean => !LOCAL_FIELDS.some((local) => local === name);
  return {
    ...schema,
    properties: Object.fromEntries(Object.entries(schema.properties).filter(([name]) => isRemote(name))),
    ...(schema.required && { required: schema.required.filter(isRemote) }),
  };
}

function referenceTo(name: string): JsonSchema {
  return { $ref: `#/components/schemas/${name}` };
}

function json(schema: JsonSchema): object {
  return { "application/json": { schema } };
}

function pascalCase(name: string): string {
  return name.replace(/(?:^|_)(.)/g, (_match, letter: string) => letter.toUpperCase());
}
