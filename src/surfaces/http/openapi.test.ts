import { expect, test } from "vitest";
import { z } from "zod";
import { startTeam } from "../../../test/support/start-team.ts";
import { XPATH_PLAYBOOK } from "../../../test/support/xpath-playbook.ts";
import { openApiDocument } from "./openapi.ts";

const text = JSON.stringify(openApiDocument());
const { paths, components } = JSON.parse(text);
const { schemas } = components;
const reference = (name: string) => ({ $ref: `#/components/schemas/${name}` });

/** A validator that knows nothing but the document. */
function validatorOf(name: string): z.ZodType {
  const $defs = JSON.parse(JSON.stringify(schemas).replaceAll("#/components/schemas/", "#/$defs/"));
  return z.fromJSONSchema({ $ref: `#/$defs/${name}`, $defs });
}

test("operations refer to their records by name", () => {
  const { requestBody, responses } = paths["/api/playbook_recall"].post;
  expect(requestBody.content["application/json"].schema).toEqual(reference("PlaybookRecallInput"));
  expect(responses[200].content["application/json"].schema).toEqual(reference("PlaybookRecallOutput"));
  expect(schemas.PlaybookRecallOutput.properties.applicable.items).toEqual(reference("Lesson"));
  expect(schemas.RetainInput.properties.facts.items).toEqual(reference("Fact"));
  expect(schemas.RetainOutput.properties.memories.items).toEqual(reference("Memory"));
  expect(schemas.RetainOutput.properties.warnings.items).toEqual(reference("Warning"));
  expect(schemas.Failure.properties.error).toEqual(reference("Error"));
});

test("every object has a name, and every name is defined and used", () => {
  const used = new Set([...text.matchAll(/#\/components\/schemas\/(\w+)/g)].map(([, name]) => name));
  expect([...used].sort()).toEqual(Object.keys(schemas).sort());
  expect(text.match(/"properties":/g)).toHaveLength(used.size);
});

test("leaves out internal operations, and fields that name the caller's files", () => {
  expect(paths).not.toHaveProperty(["/api/run_record"]);
  expect(schemas.RetainInput.properties).not.toHaveProperty("cwd");
});

test("a server's requests and answers fit their schemas, and so does an answer with a new field", async () => {
  const { post } = await (await startTeam()).member();
  const calls = [
    ["retain", "Retain", { text: "The API port is 8080.", project: "shop" }],
    ["recall", "Recall", { query: "API port", project: "shop", explain: true }],
    ["playbook_save", "PlaybookSave", { ...XPATH_PLAYBOOK, project: "shop" }],
    ["review_queue", "ReviewQueue", { project: "shop" }],
  ] as const;
  for (const [operation, name, input] of calls) {
    validatorOf(`${name}Input`).parse(input);
    const answer = await (await post(operation, input)).json();
    validatorOf(`${name}Output`).parse({ ...answer, added_later: true });
    expect(validatorOf(`${name}Output`).safeParse({}).success).toBe(false);
  }
  validatorOf("Failure").parse(await (await post("recall", {})).json());
  expect(validatorOf("RecallInput").safeParse({ query: "port", misspelt: 1 }).success).toBe(false);
});
