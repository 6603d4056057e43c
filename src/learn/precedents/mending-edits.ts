import { baseName, type Diagnostic, editsOf } from "../../calls/index.ts";
import type { Deed } from "../../core/records/precedent.ts";
import { type RecordedStep, SHELL_TOOL } from "../../core/records/run.ts";
import type { Move } from "./follow-failures.ts";
import { bearingOf, type Hunk, hunksOf, mayMend, quoteHunk } from "./hunks.ts";
import { shortPath } from "./quote-call.ts";

/** A deed, and the step that it quotes. */
export interface Done {
  deed: Deed;
  step: RecordedStep;
}

/** With no sign of which edit met a diagnostic, so few may be taken together for its fix. */
const FEW_EDITS = 2;

/** How the text that a hook let through differs from the text that it refused. */
export function reworkedEdit(diagnostic: Diagnostic, failed: Move, { step, edits: [allowed] }: Move): Done[] {
  const [refused] = editsOf(failed.step);
  if (!refused || !allowed) return [];
  const hunks = hunksOf({ file: allowed.file, before: refused.after, after: allowed.after }, diagnostic);
  return hunks.length > FEW_EDITS ? [] : hunks.map((hunk) => edited(step, hunk, diagnostic));
}

/** The hunks at the place that a diagnostic names. Failing that, all of the few that there are in the files that it names. */
export function editsFor(diagnostic: Diagnostic, failed: Move, moves: readonly Move[]): Done[] {
  if (diagnostic.about === "call" && failed.step.tool !== SHELL_TOOL) return [];
  const edits = moves.flatMap(({ step, edits }) => edits.map((edit) => ({ edit, step })));
  const isNamed = (file: string): boolean =>
    diagnostic.file === undefined
      ? failed.step.output.includes(baseName(file))
      : isSameFile(file, diagnostic.file);
  const isAlone = failed.diagnostics.every(({ key }) => key === diagnostic.key);
  const inFile = edits.filter(({ edit }) => isNamed(edit.file));
  const candidates = inFile.length > 0 || !isAlone || edits.length > FEW_EDITS ? inFile : edits;
  const hunks = candidates.flatMap(({ edit, step }) =>
    hunksOf(edit, diagnostic)
      .filter((hunk) => mayMend(hunk, diagnostic))
      .map((hunk) => ({ hunk, step, bearing: bearingOf(hunk, diagnostic) })),
  );
  const atLine = hunks.filter(({ bearing }) => bearing === 2).slice(-1);
  // A name that is used all over a file marks no place. Beside the line itself, only a declaration of it counts.
  const naming = hunks.filter(
    ({ bearing, hunk }) =>
      bearing === 1 && (atLine.length === 0 || !hunk.lines.some((line) => line.startsWith("-"))),
  );
  const placed = [...atLine, ...naming.slice(0, FEW_EDITS - atLine.length)];
  const mayGuess = inFile.length > 0 || diagnostic.about !== "call";
  const chosen = placed.length > 0 || !mayGuess ? placed : leftOver(hunks, diagnostic, failed);
  return hunks
    .filter((each) => chosen.includes(each))
    .map(({ hunk, step }) => edited(step, hunk, diagnostic));
}

/** The few hunks that remain once each other diagnostic of the file has been given its own. */
function leftOver<Each extends { hunk: Hunk }>(
  hunks: Each[],
  { key, file }: Diagnostic,
  failed: Move,
): Each[] {
  const others = failed.diagnostics.filter((other) => other.key !== key && other.file === file);
  const claims = others.map((other) => hunks.filter(({ hunk }) => bearingOf(hunk, other) > 0));
  const rest = hunks.filter((each) => !claims.flat().includes(each));
  return rest.length <= FEW_EDITS && claims.every((claim) => claim.length > 0) ? rest : [];
}

function edited(step: RecordedStep, hunk: Hunk, diagnostic: Diagnostic): Done {
  return { step, deed: { did: "edit", file: shortPath(hunk.file), hunk: quoteHunk(hunk, diagnostic) } };
}

/** Tools print a path from wherever they ran, so one has only to end with the other. */
export function isSameFile(one: string, other: string): boolean {
  const [a = "", b = ""] = [one, other].map(
    (path) => `/${path.replaceAll("\\", "/").replace(/^(?:\.{0,2}\/)+/, "")}`,
  );
  return a.endsWith(b) || b.endsWith(a);
}
