import { lstatSync } from "node:fs";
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
import { codeOf, HardwonError } from "../../core/errors.ts";
import { nearest } from "../../core/nearest.ts";
import { type SettingsInput, settingsSchema } from "../../core/settings.ts";
import { foldersToTop } from "../environment/project-top.ts";
import { realPath, statOf } from "../files/paths.ts";
import { MEGABYTE, readTextFile } from "../files/read-text-file.ts";
import { UnreadableFile } from "../files/unreadable-file.ts";

export const PROJECT_SETTINGS = "hardwon.config.json";
const LARGEST = MEGABYTE;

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
    .find((candidate) => statOf(candidate) || isLink(candidate));
  return path === undefined ? undefined : readSettingsFile(path);
}

/** JSON that may have comments and trailing commas. Throws `invalid_input`, naming the file and the line. */
export async function readSettingsFile(path: string): Promise<SettingsFile | undefined> {
  const text = await textOf(path);
  try {
    return text === undefined ? undefined : parseSettings(path, text);
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    throw new UnreadableFile("invalid_input", path, "is nested too deeply", { cause });
  }
}

function parseSettings(path: string, text: string): SettingsFile {
  const refusal = (offset: number, problem: string): HardwonError =>
    new HardwonError(
      "invalid_input",
      `${path}, line ${text.slice(0, offset).split("\n").length}: ${problem}.`,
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

/** Undefined if there is no file. A link to a missing one is refused, since its settings may be what guards the store. */
async function textOf(path: string): Promise<string | undefined> {
  try {
    return await readTextFile(path, LARGEST);
  } catch (error) {
    if (!["ENOENT", "ENOTDIR"].includes(codeOf((error as Error).cause) ?? "")) throw error;
    if (!isLink(path)) return undefined;
    throw new UnreadableFile("invalid_input", path, "is a link to a file that does not exist");
  }
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    return false;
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
