import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import type { Call } from "./family.ts";
import type { Step } from "./memory.ts";

type BrowserCall = Exclude<Call, string>;

/** The agent's browser tools, in the system's Chromium. It starts when first needed, and takes one call at a time. */
export class BrowserTools {
  private started: Promise<{ browser: Browser; page: Page }> | undefined;
  private last: Promise<unknown> = Promise.resolve();
  private readonly executablePath: string | undefined;

  constructor(executablePath: string | undefined) {
    this.executablePath = executablePath;
  }

  call({ tool, input }: BrowserCall, folder: string): Promise<Step> {
    const step = this.last.then(async () => {
      this.started ??= this.start();
      const { page } = await this.started;
      const url = pathToFileURL(join(folder, "index.html")).href;
      if (page.url() !== url) await page.goto(url);
      return { tool, input, ...(await act(page, { tool, input })) };
    });
    this.last = step;
    return step;
  }

  async close(): Promise<void> {
    await (await this.started)?.browser.close();
  }

  private async start(): Promise<{ browser: Browser; page: Page }> {
    const { chromium } = await import("playwright-core");
    const browser = await chromium.launch({ executablePath: this.executablePath });
    return { browser, page: await browser.newPage({ offline: true }) };
  }
}

async function act(page: Page, { tool, input }: BrowserCall): Promise<Pick<Step, "ok" | "output">> {
  if (tool === "wait") {
    await page.waitForTimeout(Number(input.ms));
    return { ok: true, output: "Waited." };
  }
  const before = await page.title();
  if (tool === "click_at") await page.mouse.click(Number(input.x), Number(input.y));
  else {
    const target = page.locator(String(input.selector));
    if ((await target.count()) === 0)
      return { ok: false, output: `Error: element not found: ${input.selector}` };
    await target.click();
  }
  const title = await page.title();
  return title === before
    ? { ok: false, output: "Error: the click had no effect" }
    : { ok: true, output: `The page is now "${title}".` };
}
