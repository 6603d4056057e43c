import { basename, dirname, resolve } from "node:path";
import { type Fields, stringOf } from "../../../core/fields.ts";
import { excerpt } from "../../../core/wording.ts";
import { type FrontMatter, readFrontMatter, writeFrontMatter } from "../front-matter.ts";
import { type Reading, titleOf } from "../reading.ts";
import { LONGEST_DESCRIPTION, readOwnSkill, skillName } from "../skill-file.ts";

const NO_HEAD: Omit<FrontMatter, "rest"> = { fields: {}, isYaml: false, head: "" };

/** A SKILL.md is one lesson. It is known by its front matter, or by its name if that is incomplete. */
export function readSkill(text: string, path: string): Reading | undefined {
  const parts = readFrontMatter(text) ?? { ...NO_HEAD, rest: text };
  const { name, description } = parts.fields;
  const isSkill =
    (name !== undefined && description !== undefined) || /(?:^|\W)skill\.md$/i.test(basename(path));
  if (!isSkill) return undefined;

  const own = readOwnSkill(text);
  const lesson = own?.isIntact
    ? { ...own.lesson }
    : { ...asLesson(parts, path), ...(own && { preconditions: own.lesson.preconditions }) };
  return { format: "skill", items: [{ at: "", lesson }] };
}

function asLesson({ fields, isYaml, head, rest }: FrontMatter, path: string): Fields {
  const heading = /^# +(\S.*)$/m.exec(rest.split("```")[0] ?? "")?.[1];
  const name = skillName(stringOf(fields.name) ?? heading ?? basename(dirname(resolve(path))));
  const purpose = stringOf(fields.description)?.trim() || titleOf(rest.replace(/^\s*#.*/, "")) || name;
  const isValid = isYaml && fields.name === name && stringOf(fields.description)?.trim() === purpose;
  const repaired = writeFrontMatter({
    ...Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, asField(value)])),
    name,
    description: excerpt(purpose, LONGEST_DESCRIPTION),
  });
  const fits = (stringOf(fields.description) ?? "").length <= LONGEST_DESCRIPTION;
  const title = excerpt(heading ?? name, 200);
  return {
    id: `skill:${name}:${skillName(title)}`,
    kind: "skill",
    title,
    symptom: purpose,
    body: `${isValid && fits ? head.trimStart() : repaired}${rest.trimEnd()}\n`,
  };
}

function asField(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}
