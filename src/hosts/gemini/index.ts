import { basename, dirname, join } from "node:path";
import { SECOND } from "../../core/clock.ts";
import { actingTools, type Host, QUICK, SLOW, type Tools, type User } from "../host.ts";
import { nestedEntry } from "../nested-hooks.ts";
import { aborted } from "../reading/result.ts";
import { geminiHeadless } from "./headless.ts";
import { geminiHooks } from "./hooks.ts";
import { geminiResult } from "./result.ts";
import { geminiStanding } from "./standing.ts";
import { geminiTranscript, hashedName } from "./transcript.ts";

const tools: Tools = {
  shell: ["run_shell_command"],
  edits: ["replace", "write_file"],
  looks: ["read_file", "read_many_files", "list_directory", "glob"],
};
const matcher = actingTools(tools, "mcp_.*");

export const gemini: Host = {
  tools,
  hooks: geminiHooks,
  headless: geminiHeadless,
  settings: {
    commands: {
      path: (name) => `commands/hardwon-${name}.toml`,
      text: ({ description, prompt }) =>
        `description = ${JSON.stringify(description)}\nprompt = '''\n${prompt}\n'''\n`,
    },
    files(user) {
      const folder = folderOf(user);
      return { folder, hooks: join(folder, "settings.json"), mcp: join(folder, "settings.json") };
    },
    standing: geminiStanding,
    events: [
      { event: "SessionStart", timeout: SLOW },
      { event: "BeforeAgent", timeout: QUICK },
      { event: "BeforeTool", matcher, timeout: QUICK },
      { event: "AfterTool", matcher, timeout: QUICK },
      { event: "PreCompress", matcher: "manual", timeout: QUICK },
      { event: "AfterAgent", timeout: SLOW },
    ],
    // It reads a timeout as milliseconds.
    entry: (event, command) => nestedEntry({ ...event, timeout: event.timeout * SECOND }, command),
  },
  history: {
    source: "gemini-cli",
    folders: (user) => [join(folderOf(user), "tmp")],
    formats: [geminiTranscript],
    // A `hardwon-headless` run is our own, and was killed before its transcript could be removed.
    sidecars:
      /[\\/](?:tool-outputs|\.gemini[\\/]tmp[\\/](?:bin|hardwon-headless-\w+|[^\\/]+[\\/](?!chats(?:$|[\\/])).+))$/,
    subagentFolder: (transcript, session_id) => join(dirname(transcript), basename(session_id)),
    resultOf: (tool, text, flagged) =>
      geminiResult(tool, text, flagged ? "error" : undefined) ?? aborted(text),
    projectName: hashedName,
  },
};

/** The variable stands in for the home folder, and not for `.gemini` itself. */
function folderOf({ home, env }: User): string {
  return join(env.GEMINI_CLI_HOME || home, ".gemini");
}
