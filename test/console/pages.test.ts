import type { BrowserContextOptions } from "playwright-core";
import { expect } from "vitest";
import { startTeam } from "../support/start-team.ts";
import { XPATH_PLAYBOOK } from "../support/xpath-playbook.ts";
import { browserTest, sees, seriousViolations, signIn, withBrowser } from "./browser.ts";
import { furnish } from "./furnish.ts";

const openTab = withBrowser();

async function furnished(options: BrowserContextOptions = {}) {
  const { url, member } = await startTeam();
  const { memory, token } = await member();
  const pages = await furnish(memory);
  const page = await openTab(url, options);
  await signIn(page, token);
  return { page, pages, memory, visit: (path: string) => page.goto(url + path) };
}

browserTest.each([
  ["light, on a desktop", { colorScheme: "light", viewport: { width: 1280, height: 800 } }],
  ["dark, on a phone", { colorScheme: "dark", viewport: { width: 360, height: 740 } }],
])(
  "every page opens from its address, fits, and gives axe nothing serious: %s",
  async (_name, options) => {
    const { page, pages, visit } = await furnished(options);
    for (const [path, text] of Object.entries(pages)) {
      await visit(path);
      await sees(page, text);
      expect.soft(await seriousViolations(page), path).toEqual([]);
      expect
        .soft(await page.evaluate("document.documentElement.scrollWidth - innerWidth"), path)
        .toBeLessThanOrEqual(0);
    }
  },
  300_000,
);

browserTest("try it follows the environment as it is edited", async () => {
  const { page, visit } = await furnished();
  await visit("/try?project=shop");
  await page.getByRole("textbox", { name: "Error" }).fill(XPATH_PLAYBOOK.symptom);
  await sees(page, "renderer is unknown");

  await page.getByRole("button", { name: "Supply renderer" }).first().click();
  await page.keyboard.type("canvas");
  await sees(page, "but renderer is canvas");
  expect(await page.getByText(XPATH_PLAYBOOK.steps[0]).count()).toBe(0);

  await page.getByLabel("Or replay a recent request").selectOption("0");
  await sees(page, XPATH_PLAYBOOK.steps[0]);
});

browserTest("memory: search as of a date, jump to a source, close an item", async () => {
  const { page, memory, visit } = await furnished({ timezoneId: "America/Los_Angeles", locale: "en-US" });
  const tab = (name: string) => page.getByRole("navigation", { name: "Memory" }).getByText(name).click();
  await visit("/memory?q=API+port");
  await sees(page, "9090");
  await page.getByLabel("As of").fill("2025-03-01");
  await page.getByText("9090").first().waitFor({ state: "detached" });
  await sees(page, "8080");
  await sees(page, "Jan 10, 2025");

  await tab("Sessions");
  await page.getByRole("link", { name: "Add coupons" }).click();
  await page.locator("dt:text('Constraints') + dd").getByText("Source").click();
  expect(await page.locator("pre mark").textContent()).toContain("Never change the public API");

  await tab("Open items");
  await page
    .getByRole("listitem")
    .filter({ hasText: "write the migration" })
    .getByRole("button", { name: "Close" })
    .click();
  await sees(page, "Closed");
  expect((await memory.openItemList({ status: "closed" })).items).toHaveLength(1);
});

browserTest("conflicts are settled, applied, and found in imported messages by an audit", async () => {
  const { page, memory, visit } = await furnished();
  const press = (name: string) => page.getByRole("button", { name }).click();
  const current = async (entity: string) =>
    (await memory.factHistory({ entity })).history
      .filter(({ outdated }) => !outdated)
      .map(({ value }) => value);
  const state = (text: string, observation_date: string, infer = true) =>
    memory.retain({ project: "shop", text, observation_date, infer });
  for (const port of [7001, 7002]) await state(`The proxy port is ${port}.`, "2025-02-01");
  await state("The queue port is 5672.", "2025-01-01", false);
  await state("The queue port is 5673.", "2025-02-01", false);
  await visit("/memory/conflicts");

  await page.locator(".statement", { hasText: "60 seconds" }).getByRole("button").click();
  await sees(page, "2 conflicts among");
  expect(await current("cache")).toEqual(["60 seconds"]);
  await press("Both are right");
  await sees(page, "1 conflict among");
  expect(await current("proxy")).toEqual(["7001", "7002"]);
  await press("Apply the plan");
  await sees(page, "No conflicts");
  expect(await current("queue")).toEqual([]);

  await press("Audit every message");
  await sees(page, "The queue port is 5673.");
  await press("Apply the plan");
  await sees(page, "No conflicts");
  expect(await current("queue")).toEqual(["5673"]);
});

browserTest("an answer to a condition in prose outlasts a reload", async () => {
  const { page, memory, visit } = await furnished();
  const preconditions = { must: ["the account is a sandbox"], must_not: [], typical_env: {} };
  const lesson = {
    title: "Advance the clock",
    symptom: "Subscription did not renew",
    steps: ["Skip a month."],
  };
  const { id } = await memory.playbookSave({ project: "shop", ...lesson, preconditions });
  await memory.lessonApprove({ id, override: true, reason: "Nobody else is on the team" });
  await visit("/try?project=shop&q=Subscription+did+not+renew");
  await sees(page, "An agent would be told nothing here.");
  await page.getByRole("button", { name: "True" }).click();
  await sees(page, "Skip a month.");
  await page.reload();
  await sees(page, "Skip a month.");
});
