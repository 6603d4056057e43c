import { readFile } from "node:fs/promises";
import { join } from "node:path";
import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import type { z } from "zod";
import { digest } from "../../core/digest.ts";
import { codeOf, HardwonError, messageOf } from "../../core/errors.ts";
import { nearest } from "../../core/nearest.ts";
import { type SettingsInput, settingsSchema } from "../../core/settings/settings.ts";
import { decodeText } from "../decode-text.ts";
import { statOf } from "../environment/file-stamp.ts";
import { realPath } from "../environment/folders.ts";
import { foldersToTop } from "../environment/project-top.ts";

export const PROJECT_SETTINGS = "hardwon.config.json";

export interface SettingsFile {
  path: string;
  settings: SettingsInput;
  /** Of what it says, so that comments and line endings can change. */
  digest: string;
}

/** The nearest project file at or above `cwd`, within its project. */
export async function readProjectSettings(cwd: string): Promise<SettingsFile | undefined> {
  const path = foldersToTop(realPath(cwd))
    .map((folder) => join(folder, PROJECT_SETTINGS))
    .find((candidate) => statOf(candidate));
  return path === undefined ? undefined : readSettingsFile(path);
}

/** JSON that may have comments and trailing commas. Throws `invalid_input`, naming the file and the line. */
export async function readSettingsFile(path: string): Promise<SettingsFile | undefined> {
  const text = await textOf(path);
  if (text === undefined) return undefined;
  const refusal = (offset: number, problem: string): HardwonError =>
    new HardwonError(
      "invalid_input",
      `${path}, line ${text.slice(0, offset).split(/\r\n?|\n/).length}: ${problem}.`,
      `Correct the file. The settings are: ${Object.keys(settingsSchema.shape).join(", ")}.`,
    );

  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) throw refusal(error.offset, `not valid JSON (${inWords(printParseErrorCode(error.error))})`);
  if (tree && tree.type !== "object") throw refusal(tree.offset, "expected an object of settings");

  const { $schema: _forEditors, ...settings } = JSON.parse(JSON.stringify(tree ? getNodeValue(tree) : {}));
  const issue = settingsSchema.safeParse(settings).error?.issues[0];
  if (issue && tree) throw refusal(offsetOf(tree, pathOf(issue)), describe(issue));
  return { path, settings, digest: digest(settings) };
}

async function textOf(path: string): Promise<string | undefined> {
  try {
    return decodeText(await readFile(path));
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
    throw new HardwonError(
      "invalid_input",
      `Could not read ${path}: ${messageOf(error)}.`,
      "Make it a readable file, or remove it.",
      { cause: error },
    );
  }
}

function pathOf(issue: z.core.$ZodIssue): (string | number)[] {
  const path = issue.path.filter((key) => typeof key !== "symbol");
  return issue.code === "unrecognized_keys" ? [...path, ...issue.keys.slice(0, 1)] : path;
}

/** Where the value at `path` is, or for a missing one the object that should have it. */
function offsetOf(tree: Node, path: (string | number)[]): number {
  return findNodeAtLocation(tree, [...path])?.offset ?? offsetOf(tree, path.slice(0, -1));
}

function describe(issue: z.core.$ZodIssue): string {
  const name = pathOf(issue).join(".");
  if (issue.code !== "unrecognized_keys") return `${name}: ${issue.message.replace(/^Invalid \w+: /, "")}`;
  const meant = nearest(name, Object.keys(settingsSchema.shape));
  return `${name}: unknown setting${meant ? ` (did you mean ${meant}?)` : ""}`;
}

function inWords(code: string): string {
  return code.replace(/\B[A-Z]/g, " $&").toLowerCase();
}
