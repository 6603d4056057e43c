import { type Command, Help } from "commander";
import { HOST_TITLES } from "../../hosts/names.ts";

/** All that a newcomer needs, in the order of need. */
const FIRST: Record<string, string> = {
  learn: "See what keeps going wrong in your agents' history",
  init: `Connect ${Object.values(HOST_TITLES).join(", ")}`,
  review: "Approve or reject the lessons that wait",
  status: "See what was captured, and whether mistakes still repeat",
  ui: "Open the console in a browser",
};

/** The others, by task. The names are written out, since listing the operations would load them all. */
const BY_TASK: Record<string, string> = {
  "see what agents are told": "why briefing advise action diagnose",
  "see whether it helps": "overview effects health audit",
  "browse what was learned": "lessons lesson versions precedent know-how",
  "write a lesson": "propose playbook edit import export",
  "decide on a lesson":
    "queue evaluate approve reject undo promote confirm rollback restore share pin enforce",
  "keep and find notes": "retain add recall memories get revise profile",
  "settle what is true": "history conflict code",
  "follow sessions": "sessions summary items record outcome transcripts consolidate",
  "use a model": "reflection learner extraction extractor embed spend",
  "remove something": "retract forget prune",
  "mend the set-up": "doctor flush pause resume backup trust env projects uninstall",
  "run in CI": "check run",
  "serve a team": "serve token whoami policy",
  "connect by hand": "mcp hook call",
};

/** Makes `hardwon --help` a page that a newcomer can take in. Every command's own help stays as it is. */
export function useFirstScreen(program: Command): void {
  program.configureHelp({
    ...program.configureHelp(),
    formatHelp: (command, help) =>
      command === program ? firstScreen(program, help) : Help.prototype.formatHelp.call(help, command, help),
  });
}

function firstScreen(program: Command, help: Help): string {
  const table = (rows: Record<string, string>, show = (text: string) => text): string[] => {
    const width = Math.max(...Object.keys(rows).map(({ length }) => length));
    return Object.entries(rows).map(([name, text]) => help.formatItem(name, width, show(text), help));
  };
  const optionWidth = help.longestOptionTermLength(program, help);
  const options = help
    .visibleOptions(program)
    .map((option) => help.formatItem(help.optionTerm(option), optionWidth, option.description, help));
  return [
    [`Usage: ${help.commandUsage(program)}`],
    [program.description()],
    ["Start here:", ...table(FIRST)],
    ["When you want to:", ...table(BY_TASK, (names) => names.replaceAll(" ", ", "))],
    ["Options:", ...options],
    ["`hardwon <command> --help` explains a command.\n"],
  ]
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}
