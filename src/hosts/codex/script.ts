import { decoded, type Fields, fieldsOf, integerOf, textOf } from "../../core/fields.ts";
import type { ToolCall } from "../../core/records/run.ts";
import { aborted, exited } from "../reading/result.ts";
import { type CodexResult, codexResult, judgedByOutput } from "./result.ts";

const STRING = String.raw`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\`(?:[^\`\\]|\\[\s\S])*\``;
/** Strings are matched too, so that a call which one of them only mentions is passed over. */
const CALL = new RegExp(
  String.raw`${STRING}|\btools\.(\w+)\(\s*(${STRING}|\{(?:${STRING}|[^{}"'\`])*\}|\w+)?`,
  "g",
);
const PROPERTY = new RegExp(String.raw`["']?\b(\w+)["']?\s*:\s*(${STRING}|\d+)(?=\s*[,}])|${STRING}`, "g");
const CONSTANT = new RegExp(
  String.raw`\b(?:const|let|var) (\w+)\s*=\s*(${STRING})(?=\s*[;\n])|${STRING}`,
  "g",
);
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", "\n": "" };
const HEADING = /^Script (\w+)(?: with cell ID (\S+))?[^\n]*\n(?:[^\n]*\n){0,3}?Output:\n*/;
const THROWN = /^Script error:\n/m;

/**
 * A call of Codex's `exec` tool: JavaScript that calls the real tools. Only those count as calls. Newer versions log
 * each of them. For older ones they are read from the script's text, which is never run.
 */
export class Script {
  /** The tools whose calls the rollout logged by itself while this script ran. */
  readonly logged = new Set<string>();
  /** What `wait` calls it, once it has outlived its call. */
  cell: string | undefined;
  /** `running`, `completed`, `failed` or `terminated`. Undefined if its output had no heading. */
  state: string | undefined = "running";
  readonly id: string | undefined;
  private readonly source: string;
  private readonly printed: string[] = [];

  constructor(id: string | undefined, source: string) {
    this.id = id;
    this.source = source;
  }

  /** Takes the output of the `exec` call, or of a later `wait`. */
  takeOutput(output: unknown): void {
    const [first = "", ...rest] = [decoded(output)].flat().map(textOf);
    const [heading = "", state, cell] = HEADING.exec(first) ?? [];
    this.state = state;
    this.cell ??= cell;
    this.printed.push(...[first.slice(heading.length), ...rest].filter(Boolean));
  }

  /** The calls that it spells out and that weren't logged. A result that can't be tied to its call is aborted. */
  unloggedCalls(): (ToolCall & { result: CodexResult })[] {
    const all = callsIn(this.source);
    const text = this.printed.join("\n");
    const reports = this.printed.flatMap((piece) => processReport(fieldsOf(decoded(piece))) ?? []);
    const commands = all.filter(({ tool }) => tool === "exec_command" || tool === "write_stdin");
    const resultOf = (call: ToolCall): CodexResult => {
      const report = reports.length === commands.length ? reports[commands.indexOf(call)] : undefined;
      if (report) return report;
      if (all.length > 1) return aborted(call === all.at(-1) ? text : "");
      return this.state === "completed" ? judgedByOutput(call, text) : thrown(call, text);
    };
    return all
      .filter(({ tool, input }) => !this.logged.has(tool) && input !== undefined)
      .map((call) => ({ ...call, result: resultOf(call) }));
  }
}

/** A script that threw shows a call's failure only if the error is the tool's, and not the script's own. */
function thrown({ tool }: ToolCall, text: string): CodexResult {
  const error = text.split(THROWN).at(-1) ?? "";
  const result = codexResult(tool, error);
  return result.ok || /^\w*Error: /.test(error) ? aborted(error) : result;
}

/** What `exec_command` returns, where the script printed all of it. */
function processReport({ output, exit_code, session_id }: Fields): CodexResult | undefined {
  if (typeof output !== "string") return undefined;
  const code = integerOf(exit_code);
  if (code !== undefined) return exited(code, output);
  return session_id === undefined ? undefined : { ...aborted(output), running: String(session_id) };
}

/** An input is undefined where the script computes it. */
function callsIn(source: string): ToolCall[] {
  return [...source.matchAll(CALL)].flatMap(([, tool, argument = ""]) => {
    if (tool === undefined) return [];
    if (!argument.startsWith("{"))
      return { tool, input: literal(argument) ?? literals(source, CONSTANT)[argument] };
    const input = literals(argument, PROPERTY);
    return { tool, input: tool === "exec_command" && input.cmd === undefined ? undefined : input };
  });
}

function literals(source: string, namedValue: RegExp): Fields {
  return Object.fromEntries(
    [...source.matchAll(namedValue)].flatMap(([, name, value]) =>
      name && value ? [[name, literal(value)]] : [],
    ),
  );
}

function literal(written: string): string | number | undefined {
  if (/^\d+$/.test(written)) return Number(written);
  if (!/^["'`]/.test(written) || (written.startsWith("`") && /(?<!\\)\$\{/.test(written))) return undefined;
  return written
    .slice(1, -1)
    .replace(/\\(?:u([0-9a-f]{4})|([\s\S]))/gi, (_escape, code, character) =>
      code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPES[character] ?? character),
    );
}
