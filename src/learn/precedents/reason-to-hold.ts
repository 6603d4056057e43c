import { wordPrecedent } from "../../advice/index.ts";
import {
  editsOf,
  type Harm,
  harmOf,
  harmOfChange,
  isShell,
  type ProjectEvidence,
  readCall,
  roleOf,
  worst,
} from "../../calls/index.ts";
import { fieldsOf } from "../../core/fields.ts";
import type { Environment } from "../../core/records/environment.ts";
import type { Deed, Precedent } from "../../core/records/precedent.ts";
import type { Step, ToolCall } from "../../core/records/run.ts";
import { reviewLesson } from "../../screening/index.ts";
import { identifies, taskValuesOf } from "../drafting/task-values.ts";
import { regenerates, repairs } from "./explain.ts";
import { writtenBy } from "./file-texts.ts";
import { lastFailure, type Story } from "./follow-failures.ts";

/**
 * The top of a tree in which people keep projects: a plain folder in a home, or a folder at the root that isn't the
 * system's. So `~/.zshrc`, `~/Library` and `/etc` are in none.
 */
const WORKPLACE =
  /^(?:[A-Za-z]:)?(?:\/(?:Users|home)\/[^/]+|\/root|(?!\/(?:Users|home|root|etc|usr|bin|sbin|lib|opt|var|dev|proc|sys|boot|private|Library|System|Applications|Windows|Program)\b))\/(?!\.|Library\/|AppData\/|bin\/)[^/]+(?=\/)/;

/**
 * Why a precedent may not reach an agent unreviewed, if there is a reason. `done` are the steps of its deeds. A call
 * that only proved a harmless edit is no advice, so it is left unquoted instead, unless it switched a check off.
 */
export function reasonToHold(
  precedent: Precedent,
  story: Story,
  done: readonly Step[],
  evidence: ProjectEvidence,
): Pick<Precedent, "held" | "held_for" | "proof"> {
  const { proof, deeds } = precedent;
  const ofProof = harmOfProof(precedent, story, evidence);
  const isOnlyProof = proof && !proof.changed && deeds.length > 0 && deeds.every(({ did }) => did === "edit");
  if (
    !isOnlyProof ||
    ofProof === undefined ||
    (story.proof && harmOf(story.proof.step, evidence)?.kind === "weakens")
  )
    return judge(precedent, story, done, evidence, ofProof);
  const unquoted = { ...proof, call: "(a later check, not quoted)" };
  const hold = judge({ ...precedent, proof: unquoted }, story, done, evidence);
  return hold.held === null ? { ...hold, proof: unquoted } : hold;
}

function judge(
  precedent: Precedent,
  story: Story,
  done: readonly Step[],
  evidence: ProjectEvidence,
  ofProof?: Harm,
): Pick<Precedent, "held" | "held_for"> {
  const failed = lastFailure(story).step;
  const fixed = story.proof?.step;
  const harm = worst([
    ...done.flatMap((step, at) => quotedOf(step, precedent.deeds[at])).map((call) => harmOf(call, evidence)),
    ofProof,
  ]);
  const unsafe = reviewLesson(`${precedent.error}\n${wordPrecedent(precedent)}`)[0]?.message;
  if (unsafe !== undefined) return { held: harm?.reason ?? unsafe };
  // Codex's request to leave the sandbox goes to a person first. This switch may not.
  if ([fixed, ...done].some((step) => fieldsOf(step?.input).dangerouslyDisableSandbox === true))
    return {
      held: "`dangerouslyDisableSandbox` turns the sandbox off",
      held_for: isOnlyUnsandboxed(precedent) ? "sandbox" : "harm",
    };
  if (harm) return { held: harm.reason, held_for: "harm" };
  // A precedent is never reworded, so it can't put a placeholder for a customer's card or another test's button.
  if ([failed, fixed, ...done].some((step) => step && namesRecord(step)))
    return { held: "it quotes whose record a tool was called for" };
  if (precedent.proof?.changed && fixed && bringsTaskValue(failed, fixed))
    return { held: "its fix is a value that belongs to one task" };
  return { held: null };
}

/** Of a command that writes a file and goes on to run it, only the edit is quoted. */
function quotedOf(step: Step, deed: Deed | undefined): ToolCall[] {
  const written = deed?.did === "edit" ? writtenBy(step) : [];
  // After a `cd`, only the whole command says where the file is.
  if (written.length === 0 || readCall(step).some(({ folder }) => folder !== undefined)) return [step];
  return written.map(({ file, after }) => ({ tool: "Write", input: { file_path: file, content: after } }));
}

/** Nothing else differed between the call that failed and the one that worked, so the sandbox was the cause. */
function isOnlyUnsandboxed({ deeds, dropped, added }: Precedent): boolean {
  const isSwitch = (part: string): boolean => part.startsWith("dangerouslyDisableSandbox");
  return deeds.length + dropped.length === 0 && added.length > 0 && added.every(isSwitch);
}

function namesRecord(step: Step): boolean {
  return readCall(step)
    .filter((one) => !isShell(one) && roleOf(one) === "runs")
    .some(({ settings }) => Object.entries(settings).some(([name, value]) => identifies(name, value)));
}

function bringsTaskValue(failed: Step, fixed: Step): boolean {
  const valuesIn = (step: Step): string[] =>
    readCall(step).flatMap((one) => (roleOf(one) === "runs" ? taskValuesOf(one) : []));
  const before = valuesIn(failed);
  return valuesIn(fixed).some((value) => !before.includes(value));
}

function harmOfProof(precedent: Precedent, story: Story, evidence: ProjectEvidence): Harm | undefined {
  const { proof } = story;
  if (!proof) return undefined;
  const [failed, fixed] = [lastFailure(story).step, proof.step];
  // `cargo fmt` after `cargo fmt --check` drops the check only to do what it asked for, and so does `uv lock`.
  if (repairs(proof) && proof.invocations.every(regenerates)) return harmOf(fixed, evidence);
  const harm = harmOfChange({ failed, fixed, error: failed.output }, evidence);
  // An option that is no part of the fix, or is a linter's own `--fix`, needs no more than a harmless call around it.
  const isAdvised = precedent.proof?.changed && !repairs(proof);
  return harm?.kind === "unknown" && !isAdvised ? harmOf(fixed, evidence) : harm;
}

/**
 * What the harm check needs to know of a run's project. Its root is the project's own folder where the run worked in
 * it. A run from another checkout or machine has only its paths to tell, and gets the tree that holds most of them.
 */
export function evidenceOf(
  steps: readonly Step[],
  folders: readonly string[],
  environment: Environment,
): ProjectEvidence {
  const paths = steps
    .flatMap(readCall)
    .flatMap(({ folder, writes }) => [...(folder ? [`${folder}/`] : []), ...writes]);
  const patched = steps.flatMap(editsOf).map(({ file }) => file);
  const votes = new Map<string, number>();
  for (const path of [...paths, ...patched].map((each) => each.replaceAll("\\", "/"))) {
    const root = folders.find((folder) => path.startsWith(`${folder}/`)) ?? WORKPLACE.exec(path)?.[0];
    if (root !== undefined) votes.set(root, (votes.get(root) ?? 0) + 1);
  }
  const [root] = [...votes].sort((a, b) => b[1] - a[1])[0] ?? folders;
  return { root, environment };
}
