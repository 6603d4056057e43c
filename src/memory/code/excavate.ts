import { isAbsolutePath } from "../../conditions/index.ts";
import { cleanText } from "../../core/clean-text.ts";
import type { Context } from "../../core/context.ts";
import type { FileCommit, Repository } from "../../core/ports/machine.ts";
import type { CodeChange } from "../../core/records/memory.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import { excerpt } from "../../core/wording.ts";
import { maskSecrets, reviewText } from "../../screening/index.ts";
import { handles, namesSymbol, samePath, symbolParts } from "./code-names.ts";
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
    constraints: constraintsOf(chain),
    rejected: [...new Map(rejected.map((one) => [`${one.approach}\n${one.reason}`, one])).values()],
  };
}

/** A constraint that only reverted changes named binds no longer, and says so. */
function constraintsOf(chain: readonly ChainLink[]): string[] {
  const standing = new Set(chain.flatMap(({ constraints, reverted_by }) => (reverted_by ? [] : constraints)));
  const named = new Set(chain.flatMap(({ constraints }) => constraints));
  return [...named].map((constraint) => (standing.has(constraint) ? constraint : `${constraint} [reverted]`));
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

interface ChainLink extends CodeChange {
  /** The id of the change that undid this one, unless that was undone in turn. */
  reverted_by: string | null;
}

const LONGEST_MESSAGE = 300;
const NAMED_REVERT = /\breverts commit ([0-9a-f]{7,64})/gi;

/** Recorded changes and the commits that nobody recorded, as one chain. All three lists are newest first. */
function joinCommits(recorded: readonly CodeChange[], commits: readonly FileCommit[]): ChainLink[] {
  const recordsOf = (hash: string): CodeChange[] =>
    recorded.filter(({ commit }) => commit && hash.startsWith(commit));
  const idsOf = (hash: string): string[] => {
    const records = recordsOf(hash);
    return records.length > 0 ? records.map(({ id }) => id) : [hash];
  };

  const undoes = new Map<string, string[]>(recorded.map(({ id, reverts }) => [id, reverts ? [reverts] : []]));
  const unrecorded = new Map<string, CodeChange>();
  for (const [index, commit] of commits.entries()) {
    const undone = revertedBy(commit, commits.slice(index + 1)).flatMap(idsOf);
    for (const id of idsOf(commit.hash)) undoes.set(id, [...(undoes.get(id) ?? []), ...undone]);
    if (recordsOf(commit.hash).length > 0) continue;
    const change = unrecorded.get(commit.hash) ?? fromCommit(commit);
    unrecorded.set(commit.hash, { ...change, files: [...change.files, commit.path] });
  }

  return [...recorded, ...unrecorded.values()]
    .sort((a, b) => b.observation_date.localeCompare(a.observation_date))
    .map((change) => ({
      ...change,
      reverts: undoes.get(change.id)?.[0] ?? null,
      reverted_by: standingRevert(change.id, undoes) ?? null,
    }));
}

/** The commits that its message says it reverts, else those whose changes to the file it exactly takes back. */
function revertedBy(commit: FileCommit, earlier: readonly FileCommit[]): string[] {
  const named = [...commit.message.matchAll(NAMED_REVERT)].map(([, hash = ""]) => hash.toLowerCase());
  if (named.length > 0)
    return named.map((hash) => earlier.find((one) => one.hash.startsWith(hash))?.hash ?? hash);

  const isDeletion = /^0+$/.test(commit.after);
  if (isDeletion || commit.before === commit.after) return [];
  const undone: string[] = [];
  let content = commit.before;
  for (const { hash, before, after } of earlier) {
    if (after !== content || before === after) continue;
    undone.push(hash);
    if (before === commit.after) return undone;
    content = before;
  }
  return [];
}

function standingRevert(
  id: string,
  undoes: Map<string, string[]>,
  trail: readonly string[] = [],
): string | undefined {
  const reverts = [...undoes].filter(
    ([by, undone]) => undone.includes(id) && by !== id && !trail.includes(by),
  );
  return reverts.find(([by]) => standingRevert(by, undoes, [...trail, id]) === undefined)?.[0];
}

/** Anyone can write a commit message, so it is screened like all else that an agent will read. */
function fromCommit({ hash, at, message }: FileCommit): CodeChange {
  const subject = excerpt(maskSecrets(cleanText(message.split("\n\n", 1)[0] ?? "")), LONGEST_MESSAGE);
  return {
    id: hash,
    source: "git",
    origin: "tool",
    observation_date: at,
    files: [],
    symbols: [],
    intent: reviewText(subject).length === 0 ? subject : "(withheld: the message failed the security check)",
    constraints: [],
    impact: [],
    rejected: [],
    commit: hash,
    reverts: null,
  };
}
