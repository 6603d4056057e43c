import { type Command, Help } from "commander";
import { HOST_TITLES } from "../../hosts/names.ts";

/** The commands that a newcomer needs, in the order of need. Each one's own help has its whole description. */
const FEATURED: Record<string, Record<string, string>> = {
  "Start here:": {
    learn: "Find repeated mistakes in your agents' history",
    init: `Connect an agent: ${Object.values(HOST_TITLES).join(", ")}`,
    review: "Approve or reject the lessons that wait",
    status: "See what was captured, and whether mistakes still repeat",
    ui: "Open the console in a browser",
    doctor: "Check that everything works",
  },
  "Every day:": {
    lessons: "List this project's lessons",
    why: "See what an agent was told, and where it came from",
    retain: "Keep a text",
    recall: "Search the memory",
    pause: "Stop the hooks until `hardwon resume`",
  },
  "Files, CI and servers:": {
    import: "Read CLAUDE.md, AGENTS.md, skills or a mem0 listing",
    export: "Write lessons as skills, AGENTS.md or a lessons file",
    check: "List the lessons that no longer hold in this checkout",
    run: "Run an agent in CI, and credit its lessons with the verdict",
    mcp: "Serve one agent over MCP",
    serve: "Serve a team over HTTP",
  },
};

/** The others go by name alone. The names are written out, since listing the operations would load them all. */
const NAMED: Record<string, string> = {
  Lessons: "lesson versions propose edit advise playbook action briefing outcome consolidate",
  Deciding: "queue evaluate approve reject promote confirm rollback restore undo share pin enforce",
  Health: "overview health effects diagnose audit",
  Memories: "add get memories revise history conflicts conflict retract forget",
  Sessions: "sessions summarize summary items record transcripts code",
  Models: "embed extraction extractor spend",
  "Set-up": "uninstall resume flush hook backup trust policy token whoami projects project env",
  Other: "call",
};

const NAME_WIDTH = 10;

/** Makes `hardwon --help` a page that a newcomer can take in. Every command's own help stays as it is. */
export function useFirstScreen(program: Command): void {
  program.configureHelp({
    ...program.configureHelp(),
    formatHelp: (command, help) =>
      command === program ? firstScreen(program, help) : Help.prototype.formatHelp.call(help, command, help),
  });
}

function firstScreen(program: Command, help: Help): string {
  const row = ([name, text]: [string, string]): string => help.formatItem(name, NAME_WIDTH, text, help);
  const optionWidth = help.longestOptionTermLength(program, help);
  const options = help
    .visibleOptions(program)
    .map((option) => help.formatItem(help.optionTerm(option), optionWidth, option.description, help));
  return [
    [`Usage: ${help.commandUsage(program)}`],
    [program.description()],
    ...Object.entries(FEATURED).map(([heading, lines]) => [heading, ...Object.entries(lines).map(row)]),
    ["More:", ...Object.entries(NAMED).map(([group, names]) => row([group, names.replaceAll(" ", ", ")]))],
    ["Options:", ...options],
    ["`hardwon <command> --help` explains a command.\n"],
  ]
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}
