import { acceptPreconditions, type PreconditionsInput } from "../../conditions/index.ts";
import type { Context } from "../../core/context.ts";
import { HardwonError, messageOf } from "../../core/errors.ts";
import type { Preconditions } from "../../core/records/environment.ts";
import type { LessonContent } from "../../core/records/lesson-content.ts";
import { isInstruction, isPlainOrder, maskDeep } from "../../screening/index.ts";

/** Reads conditions that are not yet masked. Refusals and warnings quote them, so those are drawn from the masked form. */
export function acceptConditions({ warn }: Context, given: PreconditionsInput | undefined): Preconditions {
  for (const warning of acceptPreconditions(maskDeep(given)).warnings) warn(warning);
  return acceptPreconditions(given).preconditions;
}

/** An instruction is a rule whatever it is labelled, or a label would decide how much review it gets. */
export function withTrueKind({ warn }: Context, content: LessonContent): LessonContent {
  const { kind, title, body = title, steps = [] } = content;
  if (kind !== "fact" || !(isPlainOrder(title) || [body, ...steps].some(isInstruction))) return content;
  warn({ code: "held_as_rule", message: "This fact tells an agent what to do, so it is held as a rule." });
  return { ...content, kind: "rule" };
}

const FRONT_MATTER = /^\ufeff?\s*---[ \t]*\r?\n([\s\S]*?)\r?\n---[ \t]*(?:\r?\n|$)/;
const SKILL_NAME = /^[a-z0-9]+(?:-[a-z0-9]+)*$/;
const LONGEST_NAME = 64;
const LONGEST_DESCRIPTION = 1024;
const SKILL_HINT =
  "A SKILL.md opens with ---, the lines name: and description:, and ---. The instructions follow.";
const PATCH_HINT = "Give the output of git diff.";

/** Throws `invalid_input` unless a skill's body is a SKILL.md, and a patch's a unified diff that stays in its repository. */
export async function validateBody({ kind, body = "" }: LessonContent): Promise<void> {
  if (kind === "skill") await validateSkill(body);
  if (kind === "patch") await validatePatch(body);
}

async function validateSkill(body: string): Promise<void> {
  const [whole, header] = FRONT_MATTER.exec(body) ?? [];
  if (whole === undefined || header === undefined) refuse("a skill needs YAML front matter", SKILL_HINT);
  const { parseDocument } = await import("yaml");
  const document = parseDocument(header, { prettyErrors: false });
  if (document.errors[0])
    refuse(`the front matter is not valid YAML (${document.errors[0].code})`, SKILL_HINT);
  const [name, description] = [document.get("name"), document.get("description")];
  if (typeof name !== "string" || name.length > LONGEST_NAME || !SKILL_NAME.test(name)) {
    refuse(`a skill's name is up to ${LONGEST_NAME} lower-case letters, digits and hyphens`, SKILL_HINT);
  }
  if (
    typeof description !== "string" ||
    description.trim() === "" ||
    description.length > LONGEST_DESCRIPTION
  ) {
    refuse(`a skill needs a description of up to ${LONGEST_DESCRIPTION} characters`, SKILL_HINT);
  }
  if (body.slice(whole.length).trim() === "") refuse("the skill has no instructions", SKILL_HINT);
}

async function validatePatch(body: string): Promise<void> {
  const files = await parseDiff(body);
  const changes = files.some((file) => file.hunks.length > 0) || /^(?:rename from|new mode) /m.test(body);
  const paths = files
    .flatMap((file) => [file.oldFileName, file.newFileName])
    .filter((path) => path !== undefined);
  if (!changes || paths.length === 0)
    refuse("a patch must be a unified diff that names a file and changes it", PATCH_HINT);
  if (
    paths.some(
      (path) => path !== "/dev/null" && /^(?:[\\/]|[a-z]:)|(?:^|[\\/])\.(?:\.|git)(?:[\\/]|$)/i.test(path),
    )
  ) {
    refuse(
      "the patch names a path outside the working tree",
      "Use paths relative to the repository's top folder.",
    );
  }
}

async function parseDiff(body: string): Promise<import("diff").StructuredPatch[]> {
  const { parsePatch } = await import("diff");
  try {
    return parsePatch(body);
  } catch (error) {
    // The parser's message goes on to quote the line, which has not been masked yet.
    return refuse(
      `the patch is not a valid unified diff (${messageOf(error).split(/["']/)[0]?.trim()})`,
      PATCH_HINT,
    );
  }
}

function refuse(problem: string, hint: string): never {
  throw new HardwonError("invalid_input", `body: ${problem}.`, hint);
}
