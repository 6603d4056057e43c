import { isDeepStrictEqual } from "node:util";
import {
  applyEdits,
  type FormattingOptions,
  type JSONPath,
  modify,
  type ParseError,
  parse,
  printParseErrorCode,
} from "jsonc-parser";
import type { ListedHooks, Settings } from "../../hosts/host.ts";
import { isOurHook } from "./launcher.ts";

/** Another program's JSON settings, edited in place so that its comments, order and layout stay. */
export class JsonSettings {
  text: string;
  private readonly formattingOptions: FormattingOptions;

  /** Throws a `SyntaxError` that names the line, for text that is not a JSON object. */
  constructor(text: string) {
    this.text = text.trim() === "" ? "{}\n" : text;
    const errors: ParseError[] = [];
    const root: unknown = parse(this.text, errors, { allowTrailingComma: true });
    const [error] = errors;
    if (error)
      throw new SyntaxError(
        `${printParseErrorCode(error.error)} on line ${this.text.slice(0, error.offset).split("\n").length}`,
      );
    if (!isObject(root)) throw new SyntaxError("it is not a JSON object");

    const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
    this.formattingOptions = {
      insertSpaces: indent[0] === " ",
      tabSize: indent.length,
      eol: text.includes("\r\n") ? "\r\n" : "\n",
    };
  }

  get(path: JSONPath): unknown {
    return path.reduce<unknown>((value, key) => Object(value)[key], parse(this.text));
  }

  /** The keys of the object at `path`. There are none when it is missing, and anything else there is an error. */
  keysAt(path: JSONPath): string[] {
    const value = this.get(path) ?? {};
    if (!isObject(value)) throw new SyntaxError(`${path.join(".")} is not an object`);
    return Object.keys(value);
  }

  listAt(path: JSONPath): unknown[] {
    const value = this.get(path) ?? [];
    if (!Array.isArray(value)) throw new SyntaxError(`${path.join(".")} is not a list`);
    return value;
  }

  /** An index of -1 appends. */
  set(path: JSONPath, value: unknown): void {
    this.text = applyEdits(
      this.text,
      modify(this.text, path, value, { formattingOptions: this.formattingOptions }),
    );
  }

  /** Removes the value, or the largest container around it that holds nothing else. */
  remove(path: JSONPath): void {
    const parent = path.slice(0, -1);
    if (parent.length > 0 && Object.keys(Object(this.get(parent))).length === 1) this.remove(parent);
    else this.set(path, undefined);
  }
}

function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Makes Hardwon's hooks those of `command`, or none without it. Everyone else's stay as they are. */
export function mergeHooks(
  settings: JsonSettings,
  host: Settings<ListedHooks>,
  command: string | undefined,
): void {
  const wanted =
    command === undefined
      ? []
      : host.events.map((each): [string, object] => [each.event, host.entry(each, command)]);
  const isPresent = ([event, entry]: [string, object]): boolean =>
    settings.listAt(["hooks", event]).some((present) => isDeepStrictEqual(present, entry));
  const ours = ourHooks(settings);
  if (ours.length === wanted.length && wanted.every(isPresent)) return;

  for (const path of ours.toReversed()) settings.remove(path);
  for (const [field, value] of Object.entries(host.required ?? {})) {
    if (wanted.length > 0 && settings.get([field]) === undefined) settings.set([field], value);
  }
  for (const [event, entry] of wanted) {
    settings.set(["hooks", event, settings.listAt(["hooks", event]).length], entry);
  }
}

export function mergeServer(
  settings: JsonSettings,
  { servers }: Settings,
  start: { command: string; args: string[] } | undefined,
): void {
  const field = servers?.field ?? "mcpServers";
  const entry = start && (servers?.entry([start.command, ...start.args]) ?? start);
  const path = [field, "hardwon"];
  const isThere = settings.keysAt([field]).includes("hardwon");
  // What the user added to the entry, such as env, stays.
  const merged = entry && { ...Object(settings.get(path)), ...entry };
  if (merged && !isDeepStrictEqual(merged, settings.get(path))) settings.set(path, merged);
  if (!merged && isThere) settings.remove(path);
}

/** What to remove: a whole group where all of it is ours, else our commands within it. */
function ourHooks(settings: JsonSettings): JSONPath[] {
  const isOurs = (hook: unknown): boolean => isOurHook(Object(hook).command);
  return settings.keysAt(["hooks"]).flatMap((event) => {
    const entries = settings.get(["hooks", event]);
    return (Array.isArray(entries) ? entries : []).flatMap((entry, index): JSONPath[] => {
      const group: unknown[] = Array.isArray(entry?.hooks) && entry.hooks.length > 0 ? entry.hooks : [entry];
      if (group.every(isOurs)) return [["hooks", event, index]];
      return group.flatMap((hook, place) => (isOurs(hook) ? [["hooks", event, index, "hooks", place]] : []));
    });
  });
}
