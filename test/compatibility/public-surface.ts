import type { Command } from "commander";
import { z } from "zod";
import * as ai from "../../src/ai.ts";
import * as client from "../../src/client.ts";
import { settingsSchema } from "../../src/core/settings.ts";
import * as sdk from "../../src/index.ts";
import { PUBLIC_OPERATIONS } from "../../src/operations/catalogue.ts";
import { inputSchemaOf, type JsonSchema, outputSchemaOf } from "../../src/operations/json-schema.ts";
import { declareCommands } from "../../src/surfaces/cli/declare-commands.ts";
import { addOperationCommands } from "../../src/surfaces/cli/operation-commands.ts";
import { createApp } from "../../src/surfaces/http/create-app.ts";

/** Every name that a program may depend on, a line each. */
export function publicSurface(): string[] {
  const options = { allowedHosts: [], maxBodyBytes: 1, requestsPerMinute: 1 } as unknown as Parameters<
    typeof createApp
  >[0];
  const lines = [
    ...Object.entries({ hardwon: sdk, "hardwon/client": client, "hardwon/ai": ai }).flatMap(
      ([name, exported]) => Object.keys(exported).map((key) => `export ${name} ${key}`),
    ),
    ...PUBLIC_OPERATIONS.flatMap((operation) => [
      `operation ${operation.name}`,
      ...fieldsOf(inputSchemaOf(operation), `input ${operation.name}`),
      ...fieldsOf(outputSchemaOf(operation), `output ${operation.name}`, 1),
    ]),
    ...fieldsOf(z.toJSONSchema(settingsSchema, { io: "input", unrepresentable: "any" }), "setting hardwon"),
    ...commandsOf(addOperationCommands(declareCommands()), "command hardwon"),
    ...createApp(options).routes.map(({ method, path }) => `route ${method} ${path}`),
  ];
  return [...new Set(lines)].sort();
}

function fieldsOf(schema: JsonSchema, path: string, depth = 3): string[] {
  const forms = [
    ...(schema.anyOf ?? []),
    ...(schema.oneOf ?? []),
    ...(schema.items ? [schema.items as JsonSchema] : []),
  ];
  const fields = depth < 0 ? [] : Object.entries((schema.properties ?? {}) as Record<string, JsonSchema>);
  return [
    ...(path.startsWith("output") ? [] : (schema.enum ?? []).map((choice) => `${path} = ${choice}`)),
    ...forms.flatMap((form) => fieldsOf(form, path, depth)),
    ...fields.flatMap(([name, field]) => [
      `${path}.${name}`,
      ...fieldsOf(field, `${path}.${name}`, depth - 1),
    ]),
  ];
}

function commandsOf(command: Command, path: string): string[] {
  return [
    path,
    ...command.options.map(({ long, short }) => `${path} ${long ?? short}`),
    ...command.commands.flatMap((child) => commandsOf(child, `${path} ${child.name()}`)),
  ];
}
