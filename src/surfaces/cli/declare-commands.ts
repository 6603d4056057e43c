import { Argument, Command, InvalidArgumentError, Option } from "commander";
import { POLICIES, ROLES } from "../../core/actor.ts";
import { REFLECTOR_NAMES } from "../../core/reflectors.ts";
import { VERSION } from "../../core/version.ts";
import { HOST_NAMES } from "../../hosts/names.ts";
import { DEFAULT_LIMITS } from "../http/default-limits.ts";
import { useFirstScreen } from "./first-screen.ts";
import { ALL_PROJECTS_FLAG, CONSOLE_PORT } from "./options.ts";

// `hardwon --help` loads this file, so it imports no more than names and numbers.

/** The program with every command that is not simply an operation. `addOperationCommands` adds those that are. */
export function declareCommands(): Command {
  const program = new Command("hardwon")
    .description("Memory for AI agents that offers a lesson only where it applies.")
    .option("--db <store>", "the store to use (default: HARDWON_DB, else the one in your data folder)")
    .option("--tenant <name>", "which tenant of a team database (default: HARDWON_TENANT, else local)")
    .option("--json", "print the result as JSON")
    .option("-y, --yes", "go ahead without a terminal, and without asking")
    .version(VERSION, "-V", "print the version (or --version)")
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError("Add --help to see how it is used.")
    .exitOverride();

  declareEveryday(program);
  declareSetup(program);
  declareHooks(program);
  declareFilesAndJobs(program);
  declareServers(program);
  useFirstScreen(program);
  return program;
}

function declareEveryday(program: Command): void {
  program
    .command("learn")
    .description("Read agents' transcripts, and learn what went wrong repeatedly and what fixed it.")
    .argument("[paths...]", "files or folders (default: your coding agents' history)")
    .option("--project <name>", "file every run under this project (default: each run's own)")
    .option("--outcomes <file>", "a CSV or JSON file of verdicts on the runs")
    .addOption(
      new Option(
        "--with <who>",
        "also have your coding agent or configured model draft lessons. It asks first",
      ).choices(REFLECTOR_NAMES),
    )
    .action(lazily(async () => (await import("./commands/learn.ts")).runLearn));
  program
    .command("review")
    .description(
      "Approve, edit or reject the lessons that wait, one screen each. Without a terminal it only shows them.",
    )
    .option("--project <name>", "only this project's (default: every project's)")
    .action(lazily(async () => (await import("./commands/review.ts")).runReview));
  program
    .command("ui")
    .description("Open the console in a browser, to review, watch and roll back lessons.")
    .option(
      "--port <number>",
      `0 takes any free port (default: ${CONSOLE_PORT} if it is free)`,
      wholeNumber(0, 65_535),
    )
    .option("--no-open", "only print the link")
    .action(lazily(async () => (await import("./commands/ui.ts")).runUi));
  program
    .command("status")
    .description(
      "Show what was captured, what waits for review, and how often each lesson's error still happens.",
    )
    .option("--project <name>", "only this project (default: every project)")
    .action(lazily(async () => (await import("./commands/status.ts")).runStatus));
}

function declareSetup(program: Command): void {
  hostCommand(
    program,
    "init",
    "Connect your coding agents: add Hardwon's hooks and MCP server to their settings.",
  ).action(lazily(async () => (await import("./setup/change-hosts.ts")).connectHosts));
  hostCommand(program, "uninstall", "Take Hardwon out of your agents' settings. The store stays.").action(
    lazily(async () => (await import("./setup/change-hosts.ts")).disconnectHosts),
  );
  program
    .command("doctor")
    .description(
      "Prove that a write, a recall, each model and each agent's hooks work, and say how to mend what doesn't.",
    )
    .action(lazily(async () => (await import("./commands/doctor.ts")).runDoctor));
  program
    .command("trust")
    .description("Let this project's settings file name commands and model endpoints, until it changes.")
    .option("--revoke", "take the trust back")
    .action(lazily(async () => (await import("./commands/trust.ts")).runTrust));
  program
    .command("backup")
    .description("Copy the store to a file, safely while it is in use, or put a copy back.")
    .argument("[file]", "where to write it (default: beside the store, with the time in its name)")
    .option("--restore <file>", "replace the store with this backup, keeping what was there beside it")
    .action(lazily(async () => (await import("./commands/backup.ts")).runBackup));
}

function hostCommand(program: Command, name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .addArgument(new Argument("[hosts...]", "default: those that are found").choices(HOST_NAMES))
    .option("--dry-run", "only show what would change");
}

function declareHooks(program: Command): void {
  program
    .command("why")
    .description("Show what hooks put before the agent, where it came from, and whether it was followed.")
    .argument("[session]", "only this session")
    .option("--limit <count>", "how many of the latest to show (default: 10)", wholeNumber(1, 1000))
    .option(...ALL_PROJECTS_FLAG)
    .action(lazily(async () => (await import("./commands/why.ts")).runWhy));
  program
    .command("pause")
    .description("Stop hooks from capturing or saying anything, until `hardwon resume`.")
    .option("--project [folder]", "only in this project, or the one in that folder")
    .action(lazily(async () => (await import("./commands/pause.ts")).runPause));
  program
    .command("resume")
    .description("Undo `hardwon pause`.")
    .option("--project [folder]", "take this project back in, or the one in that folder")
    .action(lazily(async () => (await import("./commands/pause.ts")).runResume));
  program
    .command("flush")
    .description("Store all that hooks have captured, and learn from it. Exits 1 if anything still waits.")
    .option("--timeout <seconds>", "start nothing new after this long", wholeNumber(0, 86_400), 60)
    .option("--retry", "also try the writes that failed")
    .action(lazily(async () => (await import("./commands/flush.ts")).runFlush));
  program
    .command("reflect-daily", { hidden: true })
    .description("Do now what the setting reflection.daily has hooks start once a day.")
    .action(lazily(async () => (await import("./commands/learn-with.ts")).runDailyReflection));
  // Only its help is served from here: main.ts runs a hook before any of this is loaded.
  program
    .command("hook")
    .description("Answer one event of a coding agent's, given as JSON on stdin. `hardwon init` installs it.")
    .argument("<host>", HOST_NAMES.join(", "));
}

const BY_PATH = `
Without --format, the path says what to write:
  AGENTS.md, CLAUDE.md, any other .md    one marked block in that file
  a folder, such as .agents/skills       a SKILL.md folder for each lesson
  .yaml, .yml, or lessons.md             a lessons file, to commit and import
  .jsonl, .json, - or none (stdout)      the whole store`;

function declareFilesAndJobs(program: Command): void {
  program
    .command("import")
    .description(
      "Read lessons and memories from CLAUDE.md, AGENTS.md, skills, ACE, mem0 or a Hardwon export.",
    )
    .argument("[paths...]", "files or folders, or - for stdin (default: the usual files in this folder)")
    .option("--project <name>", "the project that they belong to (default: the one in this folder)")
    .option("--dry-run", "say what would happen, and store nothing")
    .option("--foreign", "for a whole store that is not your own: its lessons arrive as candidates")
    .action(lazily(async () => (await import("./commands/import.ts")).runImport));
  program
    .command("export")
    .description(
      "Write approved lessons as skills, into AGENTS.md or as a lessons file; or write the whole store.",
    )
    .argument("[path]", "a file or folder, or - for stdout")
    .option("--format <format>", "skills, agents-md, lessons or store")
    .option("-o, --out <path>", "the same as path")
    .option("--project <name>", "whose lessons (default: the project in this folder)")
    .addHelpText("after", BY_PATH)
    .action(lazily(async () => (await import("./commands/export.ts")).runExport));
  program
    .command("check")
    .description(
      "List released lessons whose conditions or files no longer hold here. Exits 1 if there are any.",
    )
    .argument("[file]", "a lessons file to check, in place of the store")
    .option("--cwd <folder>", "the checkout (default: this folder)")
    .option("--project <name>", "whose lessons (default: the checkout's project)")
    .action(lazily(async () => (await import("./commands/check.ts")).runCheck));
  program
    .command("run")
    .description("Run an agent, verify its work, and give the verdict to the lessons that it saw.")
    .usage('--verify "npm test" -- <agent command>')
    .argument("<agent...>", "the agent's command and its arguments, after --")
    .option("--verify <command>", "a shell command whose exit code is the verdict")
    .action(lazily(async () => (await import("./commands/run.ts")).runJob));
}

function declareServers(program: Command): void {
  program
    .command("mcp")
    .description("Serve an agent over MCP on stdin and stdout.")
    .option("--tools <names...>", "operations to offer beside the default ones, or all")
    .option("--project <name>", "the project (default: the one in this folder)")
    .option("--user <id>", "the user whose memories it reads and writes (default: no user's)")
    .action(lazily(async () => (await import("./commands/mcp.ts")).runMcp));
  program
    .command("serve")
    .description("Serve a team over HTTP: the operations, MCP, mem0's routes and the console.")
    .option("--port <number>", "0 takes any free port", wholeNumber(0, 65_535), 7420)
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .option("--allow-host <names...>", "the DNS names that clients reach it by")
    .addOption(
      new Option("--policy <name>", "a stored team policy is never loosened")
        .choices(POLICIES)
        .default("team"),
    )
    .option("--max-body <bytes>", "the largest request", wholeNumber(1, 2 ** 28), DEFAULT_LIMITS.maxBodyBytes)
    .option(
      "--rate-limit <number>",
      "requests a minute for each token",
      wholeNumber(1, 1e9),
      DEFAULT_LIMITS.requestsPerMinute,
    )
    .option(
      "--reflect-every <hours>",
      "have the configured model draft lessons so often",
      wholeNumber(1, 8760),
    )
    .addOption(new Option("--webhook <url>", "where to announce new candidates").env("HARDWON_WEBHOOK_URL"))
    .action(lazily(async () => (await import("./commands/serve.ts")).runServe));

  program
    .command("host-store", { hidden: true })
    .description(
      "Serve the store to the program that starts this, until stdin closes. The Python client does.",
    )
    .option("--project <name>", "for calls that name none")
    .option("--cwd <folder>", "for calls that name none")
    .action(lazily(async () => (await import("./commands/host-store.ts")).runHostStore));

  const token = program
    .command("token")
    .description("Create, list and revoke a server's tokens. It needs the database itself.");
  token
    .command("create")
    .description("Create a token for --tenant. It is shown once.")
    .addOption(new Option("--role <role>", "what it may do").choices(ROLES).makeOptionMandatory())
    .option("--name <holder>", "the person or job that its actions are recorded under")
    .option("--project <names...>", "limit it to these projects")
    .option("--user <id>", "bind it to this user")
    .option("--expires <when>", "a date, or a span such as 12h or 30d")
    .action(lazily(async () => (await import("./commands/token.ts")).runTokenCreate));
  token
    .command("list")
    .description("List the tokens of --tenant.")
    .action(lazily(async () => (await import("./commands/token.ts")).runTokenList));
  token
    .command("revoke")
    .description("Revoke a token of --tenant, at once and on every instance.")
    .argument("<id>")
    .action(lazily(async () => (await import("./commands/token.ts")).runTokenRevoke));
}

/** An action that loads its code only once the command is chosen. That gets each argument, and then the options. */
function lazily(load: () => Promise<(...given: never[]) => Promise<void>>) {
  return async function (this: Command): Promise<void> {
    const run = await load();
    await run(...([...this.processedArgs, this.optsWithGlobals()] as never[]));
  };
}

/** A parser for a flag that takes a whole number within bounds. */
function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}
