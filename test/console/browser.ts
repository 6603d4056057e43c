import { spawn } from "node:child_process";
import { once } from "node:events";
import { homedir } from "node:os";
import { createInterface } from "node:readline";
import axe from "axe-core";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { findChromium, launchChromium } from "../../bench/console/chromium.ts";
import { CLI } from "../support/run-cli.ts";

const skipped = findChromium() === undefined && !process.env.CI;

/** A test that needs a browser. Without one it is skipped, except in CI, where it fails. */
export const browserTest = test.skipIf(skipped);

/** Starts Chromium for a test file, and returns a way to open a tab with a profile of its own. */
export function withBrowser() {
  let browser: Browser | undefined;
  if (skipped)
    process.stderr.write("Skipped the console's browser tests: install Chromium, or set CHROMIUM_PATH.\n");
  beforeAll(async () => {
    if (!skipped) browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  /** The test fails if the page throws, breaks its content security policy, or asks another origin for anything. */
  return async function openTab(url: string, options: BrowserContextOptions = {}): Promise<Page> {
    const profile = await (browser as Browser).newContext(options);
    // Only a guard against hangs.
    profile.setDefaultTimeout(100_000);
    const page = await profile.newPage();
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on(
      "console",
      (line) => /Content Security Policy|Trusted/.test(line.text()) && faults.push(line.text()),
    );
    page.on(
      "request",
      (sent) => new URL(sent.url()).origin === new URL(url).origin || faults.push(sent.url()),
    );
    onTestFinished(async () => {
      await profile.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

export async function signIn(page: Page, token: string): Promise<void> {
  await page.getByLabel("Token").fill(token);
  await page.keyboard.press("Enter");
}

/** Presses a deciding key once the console has rested from the decision before. */
export async function pressWhenReady(page: Page, key: string): Promise<void> {
  await page.locator(`button[aria-keyshortcuts="E"]:enabled`).waitFor();
  await page.keyboard.press(key);
}

/** Waits for text to be on the page. */
export function sees(page: Page, text: string | RegExp): Promise<void> {
  return page.getByText(text).filter({ visible: true }).first().waitFor();
}

/** What axe finds serious or critical, once nothing is loading. */
export async function seriousViolations(page: Page): Promise<string[]> {
  await page.getByRole("progressbar").first().waitFor({ state: "detached" });
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>('axe.run({ resultTypes: ["violations"] })');
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

/** The built `hardwon ui`, with no terminal, stopped when the running test ends. */
export async function startUi(db: string) {
  const child = spawn(process.execPath, [CLI, "ui", "--db", db, "--port", "0", "--no-open", "--json"], {
    cwd: homedir(),
    stdio: ["pipe", "pipe", "inherit"],
  });
  const closed = once(child, "close");
  const stop = () => {
    child.kill("SIGINT");
    return closed;
  };
  onTestFinished(async () => void (await stop()));
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();

  async function printedLink(): Promise<string> {
    let json = "";
    while (!json.endsWith("}")) {
      const { value, done } = await lines.next();
      if (done) throw new Error("hardwon ui ended without printing a link.");
      json += value;
    }
    return JSON.parse(json).url;
  }

  function pressEnter(): Promise<string> {
    child.stdin.write("\n");
    return printedLink();
  }
  return { link: await printedLink(), pressEnter, stop };
}
