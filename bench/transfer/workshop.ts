import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { text as readAll } from "node:stream/consumers";
import { digest } from "../../src/core/digest.ts";
import { BrowserTools } from "./browser.ts";
import type { Fix, Layout } from "./family.ts";
import { TOOLS } from "./install-tools.ts";
import type { Step } from "./memory.ts";

const PATH = [join(TOOLS, ".bin"), process.env.PATH].join(delimiter);

/** Keeps every tool off the network and away from the user's git settings. */
const OFFLINE = {
  npm_config_offline: "true",
  npm_config_audit: "false",
  npm_config_update_notifier: "false",
  CARGO_NET_OFFLINE: "true",
  GOPROXY: "off",
  GOTOOLCHAIN: "local",
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_AUTHOR_NAME: "Bench",
  GIT_AUTHOR_EMAIL: "bench@example.test",
  GIT_COMMITTER_NAME: "Bench",
  GIT_COMMITTER_EMAIL: "bench@example.test",
  PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1",
  NO_COLOR: "1",
  LC_ALL: "C.UTF-8",
};

export interface Project {
  name: string;
  cwd: string;
  layout: Layout;
}

export function findProgram(name: string): string | undefined {
  return PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));
}

/**
 * Generates projects and runs fixes in them. Each fix runs in a fresh copy of its project, so its result is
 * deterministic, and is remembered: for this run, or between runs if `results` is a lasting folder.
 */
export class Workshop {
  /** How many calls were made, as opposed to remembered. */
  calls = 0;
  /** How many fixes were not run, because `results` held what an earlier run had found. */
  reused = 0;
  private readonly seen = new Set<string>();
  private copies = 0;
  private readonly browser = new BrowserTools(findProgram("chromium"));
  private readonly root: string;
  private readonly results: string;

  constructor(root: string, results = join(root, "results")) {
    this.root = root;
    this.results = results;
    mkdirSync(results, { recursive: true });
  }

  async generate(name: string, layout: Layout): Promise<Project> {
    const cwd = join(this.root, "projects", name);
    for (const [path, text] of Object.entries(layout.files)) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
    }
    const setUp = layout.setUp === undefined ? undefined : await this.shell(layout.setUp, cwd);
    if (setUp?.ok === false) throw new Error(`${name} could not be set up: ${setUp.output}`);
    return { name, cwd, layout };
  }

  async run(project: Project, fix: Fix): Promise<Step[]> {
    const remembered = join(this.results, `${digest([project.layout, fix])}.json`);
    const isNew = !this.seen.has(remembered);
    this.seen.add(remembered);
    if (!existsSync(remembered))
      writeFileSync(remembered, JSON.stringify(await this.runAfresh(project, fix)));
    else if (isNew) this.reused++;
    return JSON.parse(readFileSync(remembered, "utf8"));
  }

  close(): Promise<void> {
    return this.browser.close();
  }

  private async runAfresh({ cwd }: Project, fix: Fix): Promise<Step[]> {
    const copy = join(this.root, "copies", `${this.copies++}`);
    cpSync(cwd, copy, { recursive: true, verbatimSymlinks: true });
    const steps: Step[] = [];
    for (const call of fix) {
      this.calls++;
      steps.push(
        typeof call === "string" ? await this.shell(call, copy) : await this.browser.call(call, copy),
      );
      if (!steps.at(-1)?.ok) break;
    }
    rmSync(copy, { recursive: true });
    return steps;
  }

  private async shell(command: string, cwd: string): Promise<Step> {
    // What `npm run` tells its script about this package must not reach the generated ones.
    const inherited = Object.entries(process.env).filter(([name]) => !/^(?:npm_|NODE_)/i.test(name));
    const caches = {
      npm_config_cache: join(this.root, "npm"),
      npm_config_store_dir: join(this.root, "pnpm"),
    };
    const env = { ...Object.fromEntries(inherited), ...OFFLINE, ...caches, PATH };
    const child = spawn("sh", ["-c", `exec 2>&1\n${command}`], {
      cwd,
      env,
      stdio: ["ignore", "pipe", "ignore"],
      timeout: 300_000,
    });
    const [output, [status]] = await Promise.all([readAll(child.stdout), once(child, "close")]);
    if (status === null) throw new Error(`\`${command}\` did not finish.`);
    return { tool: "shell", input: { command }, output, ok: status === 0 };
  }
}
