import type { Context } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import type { Repository } from "../../core/ports/machine.ts";
import { excavate, openRepository, projectPath, recordChange, unlessGitFails } from "../../memory/index.ts";
import { readDate } from "../../text/index.ts";
import type { Handler } from "../catalogue.ts";
import { locate } from "../locate.ts";

export const codeArchaeology: Handler<"code_archaeology"> = async (context, input) => {
  const { file, symbol, limit } = input;
  const { filter } = await locate(context, input, "read");
  const repository = openRepository(context, input.cwd);
  const { chain, ...findings } = await excavate(context, { file, symbol, filter, repository });
  const page = chain.slice(0, limit);
  const recorded = await context.store.memories.get(page.map(({ id }) => id));
  return {
    chain: page.map((link) => ({
      ...link,
      project: recorded.find(({ id }) => id === link.id)?.project ?? null,
    })),
    omitted: chain.length - page.length,
    read_git: repository !== undefined,
    ...findings,
  };
};

export const codeChangeRecord: Handler<"code_change_record"> = async (context, input) => {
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
};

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
