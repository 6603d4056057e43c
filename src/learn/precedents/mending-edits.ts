import { baseName, classifyError, type Diagnostic, editsOf, jobOf } from "../../calls/index.ts";
import type { Deed } from "../../core/records/precedent.ts";
import { type RecordedStep, SHELL_TOOL } from "../../core/records/run.ts";
import type { Move, Story } from "./follow-failures.ts";
import { bearingOf, type Hunk, hunksOf, mayMend, quoteHunk, removesLineOf } from "./hunks.ts";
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
export function editsFor(story: Story, failed: Move, moves: readonly Move[]): Done[] {
  const { diagnostic } = story;
  const placeOf = { ...diagnostic, source: diagnostic.source ?? story.source };
  if (diagnostic.about === "call" && failed.step.tool !== SHELL_TOOL) return [];
  const edits = moves.flatMap(({ step, edits }) => edits.map((edit) => ({ edit, step })));
  const isNamed = (file: string): boolean =>
    diagnostic.file === undefined
      ? failed.step.output.includes(baseName(file))
      : isSameFile(file, diagnostic.file);
  const isAlone =
    rivalsOf(diagnostic, failed).length === 0 || (edits.length === 1 && diagnostic.file === undefined);
  const inFile = edits.filter(({ edit }) => isNamed(edit.file));
  const candidates = inFile.length > 0 || !isAlone || edits.length > FEW_EDITS ? inFile : edits;
  const hunks = candidates.flatMap(({ edit, step }) =>
    hunksOf(edit, diagnostic)
      .filter((hunk) => mayMend(hunk, diagnostic))
      .map((hunk) => ({ hunk, step, bearing: bearingOf(hunk, placeOf) })),
  );
  const atLine = hunks.filter(({ bearing }) => bearing === 2).slice(-1);
  // A name that is used all over a file marks no place. Beside the line itself, only a declaration of it counts.
  const naming = hunks.filter(
    ({ bearing, hunk }) =>
      bearing === 1 && (atLine.length === 0 || !hunk.lines.some((line) => line.startsWith("-"))),
  );
  const placed = [...atLine, ...naming.slice(0, FEW_EDITS - atLine.length)];
  const mayGuess = inFile.length > 0 || diagnostic.about !== "call" || mayBeACheck(diagnostic, failed);
  const chosen = placed.length > 0 || !mayGuess ? placed : leftOver(hunks, diagnostic, failed);
  return hunks.filter((each) => chosen.includes(each)).map(({ hunk, step }) => edited(step, hunk, placeOf));
}

/** A check's or a hook's own words are about the project's files. A service that is down is not, whatever was edited meanwhile. */
function mayBeACheck({ key, line }: Diagnostic, { invocations }: Move): boolean {
  const isCheck = invocations.some((one) => jobOf(one) !== undefined || one.args[0] === "commit");
  return isCheck && /^(?:says|hook) /.test(key) && classifyError(line).service().family === undefined;
}

/** The other complaints of one output. A test that fails by an exception is the same complaint as that exception. */
function rivalsOf({ key, about }: Diagnostic, failed: Move): Diagnostic[] {
  return failed.diagnostics.filter(
    (other) => other.key !== key && (other.about === "test") === (about === "test"),
  );
}

/**
 * The few hunks that remain once each other diagnostic of the file has been given its own. The first error of a
 * compiler needs no more, since the later ones tend to follow from it.
 */
function leftOver<Each extends { hunk: Hunk }>(hunks: Each[], diagnostic: Diagnostic, failed: Move): Each[] {
  if (hunks.length === 1 && failed.diagnostics[0]?.key === diagnostic.key) return hunks;
  const others = rivalsOf(diagnostic, failed).filter(({ file }) => file === diagnostic.file);
  const claims = others.map((other) => hunks.filter(({ hunk }) => bearingOf(hunk, other) > 0));
  const rest = hunks.filter((each) => !claims.flat().includes(each));
  // A stack trace quotes the lines that led to the error.
  const quoted = rest.filter(({ hunk }) => removesLineOf(hunk, failed.step.output));
  const few = rest.length > FEW_EDITS && others.length === 0 ? quoted : rest;
  return few.length <= FEW_EDITS && claims.every((claim) => claim.length > 0) ? few : [];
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
