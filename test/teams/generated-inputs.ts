import { z } from "zod";
import type { Operation } from "../../src/operations/operation.ts";
import type { fillStore } from "../support/fill-store.ts";

type Ids = Awaited<ReturnType<typeof fillStore>>;

/** Optional fields without which a call would do nothing, or would be refused before it looked anything up. */
const TO_TAKE_EFFECT = {
  query: "API port certificate: element can't be located",
  text: "The API port is 1234.",
  entity: "API",
  file: "src/cart.ts",
  title: "Try it again",
  symptom: "It failed",
  steps: ["Try it again"],
  reason: "Trying",
  environment: { renderer: "dom" },
  dry_run: false,
  force: true,
  override: true,
};

/** Inputs for any operation, drawn from its schema, that point at `ids` in each way that the schema allows. */
export function generatedInputs(operation: Operation, ids: Ids): Record<string, unknown>[] {
  const schema = z.toJSONSchema(operation.input, { io: "input" });
  const { project, project_id, session_id, user_id, receipt } = ids;
  const records = [ids.memory, ids.fact, ids.change, ids.openItem, ids.lesson, ids.candidate];
  const pointers = [
    {},
    { project },
    { project: project_id },
    { project, session_id, user_id },
    { session_id },
    { user_id },
    { receipt },
    { project, evidence: [session_id] },
    ...records.flatMap((id) => [{ id }, { id, project }]),
  ];
  const accepted = (fields: object) =>
    Object.fromEntries(
      Object.entries(fields).filter(([name, value]) => operation.input.shape[name]?.safeParse(value).success),
    );
  const inputs = pointers.map((pointer) => ({
    ...sample(schema),
    ...accepted(TO_TAKE_EFFECT),
    ...accepted(pointer),
  }));
  return [...new Map([sample(schema), ...inputs].map((input) => [JSON.stringify(input), input])).values()];
}

/** The least that fits a JSON Schema. */
function sample(schema) {
  const [choice] = schema.anyOf ?? schema.oneOf ?? [];
  if (choice) return sample(choice);
  if (schema.enum || "const" in schema) return schema.enum?.[0] ?? schema.const;
  switch (schema.type) {
    case "object":
      return Object.fromEntries(
        (schema.required ?? []).map((name) => [name, sample(schema.properties[name])]),
      );
    case "array":
      return [sample(schema.items)];
    case "integer":
    case "number":
      return 1;
    case "boolean":
      return true;
    default:
      return "sample";
  }
}
