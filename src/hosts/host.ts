import type { Fields } from "../core/fields.ts";
import type { ToolCall } from "../core/records/run.ts";
import type { Headless } from "./headless.ts";
import type { ReadRun, Result, RunBuilder } from "./reading/run-builder.ts";
import type { CommandFiles } from "./slash-command.ts";

/**
 * All that Hardwon knows of one coding agent. It describes and translates, and touches no file or process:
 * `init`, the hooks and the transcript adapter do that for every host alike. What only some hosts can do is an
 * optional part, as `history` is.
 */
export interface Host<Hooks = ListedHooks | Plugin> {
  tools: Tools;
  settings: Settings<Hooks>;
  hooks: HookContract;
  /** Left out where Hardwon can't read the host's history. */
  history?: History;
  /** Left out where it can't be run without tools. */
  headless?: Headless;
}

/**
 * The host's own tools, by role. Stored calls carry no host, so the layers below judge a tool by its name alone
 * (`normaliseCall`, `roleOf`), and the conformance suite holds them to these lists.
 */
export interface Tools {
  shell: readonly string[];
  edits: readonly string[];
  looks: readonly string[];
}

/** The user whose files are meant. */
export interface User {
  home: string;
  env: Readonly<Record<string, string | undefined>>;
}

/** Where `init` connects Hardwon, and what it writes there. */
export type Settings<Hooks = ListedHooks | Plugin> = Hooks & {
  /** `has` tells whether a file exists, for a host that reads several. */
  files(user: User & { has?(path: string): boolean }): SettingsFiles;
  events: readonly InstalledEvent[];
  /** How it lists an MCP server that these words start, if not as `{ command, args }` under `mcpServers`. */
  servers?: { field: string; entry(words: string[]): object };
  /** Left out where a user can't add slash commands. */
  commands?: CommandFiles;
  /** What else decides whether its hooks run. Left out where nothing does. */
  standing?(inspection: Inspection): Standing;
  /** What the user must still do after `init`. */
  next_step?: string;
};

export interface Inspection extends User {
  files: SettingsFiles;
  /** The folder that the user is asking from. */
  project: string;
  /** The fields of a JSON or TOML file. A missing one has none. */
  read(path: string): Fields;
  isOurs(command: unknown): boolean;
  /** Whether a hook has run since the hooks' file last changed. */
  has_fired: boolean;
}

export interface Standing {
  /** Hardwon's plugin, if it is enabled here. It brings hooks and an MCP server of its own. */
  plugin?: { name: string; is_everywhere: boolean } | undefined;
  /** Whether the user has given the trust that the host asks for, in the hooks or in this folder. */
  trusted?: boolean;
  /** What keeps the hooks from running. */
  obstacle?: { cause: string; fix: string };
}

/** A host with no hooks loads a plugin that sends the events. */
interface Plugin {
  /** The built module that the hooks' file loads. */
  plugin: string;
}

/** Hooks that a JSON file lists by event. */
export interface ListedHooks {
  /** What to list under the event so that it runs `command`. */
  entry(event: InstalledEvent, command: string): object;
  /** Fields that the hooks' file must have. They are added where they are missing. */
  required?: Fields;
}

/** `hooks` and `mcp` may be one file. Each is JSON, unless it is a plugin's or ends in `.toml`. */
export interface SettingsFiles {
  folder: string;
  hooks: string;
  mcp: string;
}

/** An event that `init` subscribes to. Its command is always `hardwon hook <host>`: the event arrives on stdin. */
export interface InstalledEvent {
  event: string;
  /** A regular expression for the tools, or the triggers, that the entry covers. Without it, the entry covers every occurrence. */
  matcher?: string;
  /** How long the host waits, in seconds. */
  timeout: number;
  /** The hook has nothing to say, so the host need not wait for it. */
  async?: boolean;
}

/** Timeouts. A hook gives up on its own well before either. */
export const QUICK = 10;
export const SLOW = 30;

/** Matches the tools that act, and the patterns in `others`. Those that only look teach nothing, and each hook costs a process. */
export function actingTools({ shell, edits }: Tools, ...others: string[]): string {
  return `^(${[...shell, ...edits, ...others].join("|")})$`;
}

/** The transcripts that a host keeps of its sessions. */
export interface History {
  /** The `source` of its runs, which is also the agent's name in a converted trajectory. */
  source: string;
  /** Folders, or the file of its database. They need not exist. */
  folders(user: User): string[];
  formats: readonly LogFormat[];
  database?: Database;
  /** Matches the paths of the files and folders that it keeps beside its transcripts. */
  sidecars?: RegExp;
  /** Where a session's subagents write theirs, if hooks get no id by which to know those calls again. */
  subagentFolder?(transcript: string, session_id: string): string;
  /** Reads a result's text in the host's wording. `flagged` is whether it was marked as an error. */
  resultOf(tool: string, text: string, flagged: boolean): Result;
  /** What its runs call the project in `folder`, when a transcript doesn't give the folder away. */
  projectName?(folder: string): string;
}

/** A history that is kept in SQLite. */
export interface Database {
  /** Matches the file's name. */
  name: RegExp;
  /** Gives one JSON text a row: the records of one of the host's formats, in order. */
  query: string;
}

/** What has just happened in a session, in no host's terms. */
export type Happening =
  | { type: "context_start" }
  | { type: "prompt"; text: string }
  | { type: "before_call"; call: ToolCall }
  | { type: "after_call"; call: ToolCall; id: string | undefined; result: Result }
  | { type: "reply"; text: string }
  /** The context is about to shrink. */
  | { type: "compaction" }
  | { type: "turn_end"; text: string };

export interface HookEvent {
  /** Undefined for an event that hooks have no use for. */
  happening: Happening | undefined;
  session_id: string | undefined;
  /** The subagent that it happened in. */
  thread?: string | undefined;
  cwd: string | undefined;
  transcript: string | undefined;
  /** The key under which the host's history gives this prompt or reply, where the event tells it. */
  message_key?: string | undefined;
  /** Whether an answer to this event can add to the agent's context. */
  can_advise: boolean;
}

/** There is no way to approve a call: that is the user's alone. */
export interface Answer {
  /** For the agent. */
  context?: string | undefined;
  /** Why the call must not run. */
  denial?: string | undefined;
  /** For the user. */
  notice?: string | undefined;
}

/** One coding agent's contract with its hooks. Neither method throws, whatever the payload holds. */
export interface HookContract {
  /** Without that, cautions and a file's notes follow the call. */
  advises_before_call: boolean;
  /** For a host with no event for it: the text that its transcript gains when the context is compacted. */
  compaction_mark?: string;
  read(payload: Fields): HookEvent;
  /** What to print. Undefined is nothing at all. */
  write(payload: Fields, answer: Answer): { stdout?: object | undefined; stderr?: string | undefined };
}

/** A format in which one JSON value holds a whole run. */
export interface DocumentFormat {
  /** What people call it. */
  title: string;
  recognises(document: Fields): boolean;
  read(document: Fields, path: string): ReadRun[];
}

/** A format in which a host appends one record after another. */
export interface LogFormat {
  recognises(record: Fields): boolean;
  /** Whether the log may also be saved as one document, which then means the same in pieces. */
  is_divisible?: boolean;
  open(path: string, readNote: ReadNote): LogReader;
}

/** The text of a small file that a host keeps beside a transcript, if it is there. */
export type ReadNote = (path: string) => string | undefined;

export interface LogReader {
  /** Returns the runs that the record belongs to. Bookkeeping is passed over, and an unknown item of the conversation counted. */
  take(record: Fields): RunBuilder[];
}
