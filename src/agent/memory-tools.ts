import { HardwonError, messageOf } from "../core/errors.ts";
import { type OperationName, operationNamed } from "../operations/catalogue.ts";
import { inputSchemaOf, type ObjectSchema } from "../operations/json-schema.ts";
import { fromModel, isForModels, type Result } from "../operations/operation.ts";
import type { Caller, Workplace } from "./caller.ts";

const DEFAULT_TOOLS: readonly OperationName[] = ["recall", "retain", "playbook_recall", "playbook_save"];

/** The program says where a model works and for whom, so these are not offered to it. */
const FIXED_FIELDS = ["project", "cwd", "user_id", "agent_id", "session_id"];

/** A tool that any model API can be given. `parameters` is JSON Schema. */
export interface ToolDefinition {
  name: string;
  description: string;
  parameters: ObjectSchema;
  /** Answers in text. It takes the arguments or their JSON. Bad input is answered too, so that the model can correct it. */
  execute(input: unknown): Promise<string>;
}

export function memoryTools(memory: Caller, place: Workplace, names = DEFAULT_TOOLS): ToolDefinition[] {
  return names.map((name) => {
    const operation = operationNamed(name);
    if (!isForModels(operation)) {
      throw new HardwonError(
        "forbidden",
        `${name} is not for a model to call.`,
        "Leave it out of the tools.",
      );
    }
    const { properties, required = [], ...schema } = inputSchemaOf(operation);
    const isFixed = (field: string): boolean =>
      field in properties && (FIXED_FIELDS.includes(field) || field === "environment");
    // Recalling within one session would hide everything that earlier ones kept.
    const given = { ...place, ...(name === "recall" && { session_id: undefined }) };
    const fixed = Object.fromEntries(
      Object.keys(properties).flatMap((field) =>
        isFixed(field) ? [[field, given[field as keyof Workplace]]] : [],
      ),
    );

    async function execute(input: unknown): Promise<string> {
      try {
        const result = (await memory.call(name, { ...fromModel(argumentsIn(input)), ...fixed })) as Result;
        const warnings = (result.warnings ?? []).map(({ code, message }) => `Warning (${code}): ${message}`);
        return [operation.render(result), ...warnings].join("\n");
      } catch (error) {
        if (!(error instanceof HardwonError)) throw error;
        return `Error (${error.code}): ${error.message} ${error.hint}`;
      }
    }

    const parameters = {
      ...schema,
      properties: Object.fromEntries(Object.entries(properties).filter(([field]) => !isFixed(field))),
      required: required.filter((field) => !isFixed(field)),
    };
    return { name, description: operation.summary, parameters, execute };
  });
}

function argumentsIn(input: unknown): Record<string, unknown> {
  try {
    return Object(typeof input === "string" ? JSON.parse(input) : input);
  } catch (error) {
    throw new HardwonError(
      "invalid_input",
      `The arguments are not JSON: ${messageOf(error)}.`,
      "Send one object.",
    );
  }
}
