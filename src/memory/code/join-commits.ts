import { cleanText } from "../../core/clean-text.ts";
import type { FileCommit } from "../../core/ports/machine.ts";
import type { CodeChange } from "../../core/records/memory.ts";
import { excerpt } from "../../core/wording.ts";
import { maskSecrets, reviewText } from "../../screening/index.ts";

export interface ChainLink extends CodeChange {
  /** The id of the change that undid this one, unless that was undone in turn. */
  reverted_by: string | null;
}

const LONGEST_MESSAGE = 300;
const NAMED_REVERT = /\breverts commit ([0-9a-f]{7,64})/gi;

/** Recorded changes and the commits that nobody recorded, as one chain. All three lists are newest first. */
export function joinCommits(recorded: readonly CodeChange[], commits: readonly FileCommit[]): ChainLink[] {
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
