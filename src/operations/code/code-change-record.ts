import { z } from "zod";
import type { Context } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import type { Repository } from "../../core/ports/machine.ts";
import { openRepository, projectPath, recordChange, unlessGitFails } from "../../memory/index.ts";
import { readDate } from "../../text/index.ts";
import { identifier, ownerFields, wording } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";

/** A list, or its only item. */
const listOf = (item: z.ZodString) =>
  z.preprocess((value) => (typeof value === "string" ? [value] : value), z.array(item));

export const codeChangeRecord = defineOperation({
  name: "code_change_record",
  summary: "Record why you changed some code, what must stay true, and what you tried and rejected.",
  role: "agent",
  input: z.strictObject({
    files: listOf(identifier).refine((files) => files.length > 0, "name at least one file"),
    symbols: listOf(identifier).optional(),
    intent: wording,
    constraints: listOf(wording).optional().describe("What a later change must not break"),
    impact: listOf(wording).optional(),
    rejected: z.array(z.strictObject({ approach: wording, reason: wording })).optional(),
    commit: identifier.optional(),
    reverts: identifier.optional().describe("The id of the change that this undoes"),
    observation_date: wording.optional(),
    ...ownerFields,
  }),
  output: z.object({ id: z.string() }),
  command: { words: "code record", positional: ["intent", "files"] },

  async handle(context, input) {
    const { intent, symbols = [], constraints = [], impact = [], rejected = [], reverts = null } = input;
    const observed =
      input.observation_date && (await readDate("observation_date", input.observation_date, context.now()));
    const repository = openRepository(context, input.cwd);
    const commit = input.commit ? await hashOf(context, input.commit, repository) : null;
    const files = [...new Set(input.files.map((file) => projectPath(file, repository)))];
    const { owner } = await locate(context, input, "write");
    const id = await recordChange(context, {
      details: { files, symbols, intent, constraints, impact, rejected, commit, reverts },
      owner,
      observation_date: observed ? observed.iso : undefined,
    });
    return { id };
  },

  render: ({ id }) => `Recorded the change as ${id}.`,
});

/** A name such as HEAD will soon mean another commit, so only a hash is kept. */
async function hashOf(context: Context, commit: string, repository: Repository | undefined): Promise<string> {
  const hash = await unlessGitFails(context, () => repository?.resolve(commit));
  if (hash || /^[0-9a-f]{4,64}$/i.test(commit)) return hash ?? commit.toLowerCase();
  throw new HardwonError(
    "invalid_input",
    `commit: "${commit}" is not a hash, and no repository here knows it.`,
    "Give the commit's hash, or a cwd inside its repository.",
  );
}
