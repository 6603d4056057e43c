import { type BigIntStats, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf, type Warning } from "../../core/errors.ts";
import { decodeText } from "../files/decode-text.ts";
import { stampOf, statOf } from "../files/paths.ts";
import { fileProblem } from "../files/unreadable-file.ts";

const LARGEST_FILE = 64 * 1024 * 1024;

/** A parsed file, of which nothing can be assumed. */
export type Table = Record<string, unknown>;

const PARSERS = {
  json: async (text: string): Promise<unknown> => JSON.parse(text),
  toml: async (text: string): Promise<unknown> => (await import("smol-toml")).parse(text),
  yaml: async (text: string): Promise<unknown> => (await import("yaml")).parse(text, { logLevel: "error" }),
};

/**
 * Reads a project's files for one detection. It notes the stamp of every path that it looked at, present or
 * not, so that the result holds for as long as those do. A file that can't be read gives a warning.
 */
export class ProjectFiles {
  readonly stamps = new Map<string, string>();
  readonly warnings: Warning[] = [];
  /** When the most recently changed of those paths changed, in milliseconds. */
  lastChange = 0;

  has(path: string): boolean {
    return this.stat(path) !== undefined;
  }

  /** The first of `names` in the first of `folders` that has one. */
  find(folders: string[], ...names: string[]): string | undefined {
    return folders
      .flatMap((folder) => names.map((name) => join(folder, name)))
      .find((path) => this.has(path));
  }

  list(folder: string): string[] {
    if (!this.stat(folder)?.isDirectory()) return [];
    return this.attempt(folder, () => readdirSync(folder).sort()) ?? [];
  }

  /** With every line ending as `\n`. */
  text(path: string | undefined): string | undefined {
    const stats = path === undefined ? undefined : this.stat(path);
    if (path === undefined || !stats?.isFile()) return undefined;
    if (stats.size > LARGEST_FILE) return this.reject(path, "it is too large");
    return this.attempt(path, () => decodeText(readFileSync(path), path).replace(/\r\n?/g, "\n"));
  }

  /** Undefined when the file is missing or broken. */
  table(
    path: string | undefined,
    format: keyof typeof PARSERS | ((text: string) => Promise<unknown>),
  ): Promise<Table | undefined> {
    return this.parsed(path, async (text) => {
      // A YAML file of comments alone holds null.
      const value =
        (await (typeof format === "string" ? PARSERS[format] : format)(text)) ?? (format === "yaml" && {});
      if (!isTable(value)) throw new Error("it holds no named fields");
      return value;
    });
  }

  /** Undefined when the file is missing, or `parse` throws. */
  async parsed<T>(path: string | undefined, parse: (text: string) => Promise<T>): Promise<T | undefined> {
    const text = this.text(path);
    if (path === undefined || text === undefined) return undefined;
    try {
      return await parse(text);
    } catch (error) {
      // A parser's message may go on to quote the file, which may hold a secret.
      return this.reject(path, messageOf(error).split(/\n|, (?:\.\.\.)?"/)[0] ?? "");
    }
  }

  reject(path: string, reason: string): undefined {
    const message = `Could not read ${path} (${reason}), so what it says is left unknown.`;
    this.warnings.push({ code: "manifest_unreadable", message });
    return undefined;
  }

  private stat(path: string): BigIntStats | undefined {
    const stats = statOf(path);
    this.stamps.set(path, stampOf(stats));
    this.lastChange = Math.max(this.lastChange, Number(stats?.ctimeMs ?? 0));
    return stats;
  }

  private attempt<T>(path: string, read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      return this.reject(path, `it ${fileProblem(error)}`);
    }
  }
}

function isTable(value: unknown): value is Table {
  return value !== null && typeof value === "object" && !Array.isArray(value);
}

export function valueAt(value: unknown, ...path: string[]): unknown {
  return path.reduce(
    (inner, key) => (isTable(inner) && Object.hasOwn(inner, key) ? inner[key] : undefined),
    value,
  );
}

export function textAt(value: unknown, ...path: string[]): string | undefined {
  const found = valueAt(value, ...path);
  return typeof found === "string" ? found : undefined;
}

export function entriesAt(value: unknown, ...path: string[]): [string, unknown][] {
  const found = valueAt(value, ...path);
  return isTable(found) ? Object.entries(found) : [];
}

export function listAt(value: unknown, ...path: string[]): unknown[] {
  const found = valueAt(value, ...path);
  return Array.isArray(found) ? found : [];
}
