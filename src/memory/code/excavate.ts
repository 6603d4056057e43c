import { isAbsolutePath } from "../../conditions/index.ts";
import type { Context } from "../../core/context.ts";
import type { FileCommit, Repository } from "../../core/ports/machine.ts";
import type { CodeChange } from "../../core/records/memory.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import { handles, namesSymbol, samePath, symbolParts } from "./code-names.ts";
import { type ChainLink, joinCommits } from "./join-commits.ts";
import { projectPath, unlessGitFails } from "./open-repository.ts";

export interface Dig {
  /** At least one of the two. With both, it is that symbol in that file. */
  file?: string | undefined;
  symbol?: string | undefined;
  filter: OwnerFilter;
  repository: Repository | undefined;
}

/** Every list is newest first. */
export interface History {
  chain: ChainLink[];
  last_intents: string[];
  rolled_back: boolean;
  constraints: string[];
  rejected: CodeChange["rejected"];
}

const LAST_INTENTS = 3;

/** Why a file or symbol is as it is, from what was recorded and, given a repository, from git. */
export async function excavate(context: Context, dig: Dig): Promise<History> {
  const path = dig.file && projectPath(dig.file, dig.repository);
  const commits = (await unlessGitFails(context, () => commitsOf(dig, path))) ?? [];
  const names = path ? [...new Set([path, ...commits.flatMap((one) => [one.path, one.previous_path])])] : [];
  const chain = joinCommits(await recordedChanges(context, dig, names), commits);

  const recorded = chain.filter(({ source }) => source === "recorded");
  const rejected = chain.flatMap((change) => change.rejected);
  return {
    chain,
    last_intents: (recorded.length > 0 ? recorded : chain).slice(0, LAST_INTENTS).map(({ intent }) => intent),
    rolled_back: chain.some(({ reverted_by }) => reverted_by !== null),
    constraints: [...new Set(chain.flatMap(({ constraints }) => constraints))],
    rejected: [...new Map(rejected.map((one) => [`${one.approach}\n${one.reason}`, one])).values()],
  };
}

function commitsOf({ repository, symbol }: Dig, path: string | undefined): Promise<FileCommit[]> | undefined {
  if (path)
    return isAbsolutePath(path) || path.startsWith("../") ? undefined : repository?.commitsOfFile(path);
  return symbol ? repository?.commitsOfSymbol(symbolParts(symbol).at(-1) ?? symbol) : undefined;
}

async function recordedChanges(
  { store }: Context,
  { symbol, filter }: Dig,
  names: string[],
): Promise<CodeChange[]> {
  const wanted = names.length > 0 ? names.map(handles.file) : handles.symbol(symbol ?? "");
  const inFile = ({ files }: CodeChange): boolean =>
    files.some((file) => names.some((name) => samePath(file, name)));
  let changes = (await store.changes.find(wanted, filter))
    .filter((change) => names.length === 0 || inFile(change))
    .filter((change) => !symbol || change.symbols.some((recorded) => namesSymbol(symbol, recorded)));

  // A revert belongs to the story even when it doesn't name the file or symbol itself, and so does its own revert.
  for (let known = 0; known < changes.length; ) {
    known = changes.length;
    changes = await store.changes.find(
      changes.flatMap(({ id }) => [handles.change(id), handles.revertOf(id)]),
      filter,
    );
  }
  return changes;
}
