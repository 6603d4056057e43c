import { expect } from "vitest";
import { DAY } from "../../src/core/clock.ts";
import { scriptedModel } from "../support/scripted-model.ts";
import { startTeam } from "../support/start-team.ts";
import { XPATH_PLAYBOOK } from "../support/xpath-playbook.ts";
import { browserTest, sees, seriousViolations, signIn, withBrowser } from "./browser.ts";

const openTab = withBrowser();
const project = "shop";

async function withCanary() {
  const clock = { time: Date.parse("2026-01-05T09:00:00Z") };
  const options = { now: () => new Date(clock.time), model: scriptedModel({ facts: [] }) };
  const { url, member } = await startTeam({}, options);
  const [{ memory, token }, agent] = [await member({ name: "reviewer" }), await member({ role: "agent" })];
  const { id } = await agent.memory.playbookSave({ project, ...XPATH_PLAYBOOK });
  await memory.lessonApprove({ id });
  async function open(path: string) {
    const page = await openTab(url + path);
    await signIn(page, token);
    return { page, press: (name: string) => page.getByRole("button", { name }).last().click() };
  }
  return { clock, memory, id, open };
}

browserTest(
  "a lesson is promoted, rolled back and restored from its page, which opens on the version in use",
  async () => {
    const { memory, id, open } = await withCanary();
    await memory.lessonEdit({ id, title: "A later draft" });
    const { page, press } = await open(`/lessons/${id}`);
    const status = async () => (await memory.lessonGet({ id, version: 1 })).status;

    await press("Promote");
    await page.keyboard.type("It is needed today");
    await page.keyboard.press("Enter");
    await page.getByRole("dialog").getByRole("alert").waitFor();
    expect(await status()).toBe("canary");
    await page.getByLabel("Even if no session has seen it yet").check();
    await press("Promote");
    await page.locator(".timeline").getByText("It is needed today").waitFor();
    expect(await status()).toBe("active");

    await press("Roll back");
    await sees(page, "Rolled back. A maintainer can bring it back.");
    expect(await status()).toBe("rolled_back");
    await press("Restore");
    await page.getByRole("button", { name: "Roll back" }).waitFor();
    expect(await status()).toBe("canary");
  },
);

browserTest("health shows decay and spend, and leads to a stale lesson that can be confirmed", async () => {
  const { clock, memory, id, open } = await withCanary();
  await memory.lessonPromote({ id, force: true, reason: "It is needed today" });
  for (let index = 0; index < 16; index++) {
    clock.time += DAY;
    const environment = { renderer: "dom", "dep.react": index < 12 ? "18.3.1" : "19.0.0" };
    const request = { project, query: XPATH_PLAYBOOK.symptom, environment, session_id: `s${index}` };
    const { receipt } = await memory.playbookRecall(request);
    await memory.outcomeReport({ receipt, outcome: index < 12 ? "succeeded" : "failed" });
  }
  clock.time += 100 * DAY;
  await memory.retain({ project, text: "Phew, the kiln finally answers. Ask Noor about glaze." });
  const { page, press } = await open("/health");
  const panel = (name: string) => page.locator("section", { has: page.getByRole("heading", { name }) });

  await sees(page, /Success fell from 100% to 0% .* dep\.react went from 18\.3\.1 to 19\.0\.0/);
  await page.getByRole("img", { name: "100 tokens in 1 call over 30 days." }).waitFor();
  expect(await seriousViolations(page)).toEqual([]);

  await panel("Stale").getByRole("link").click();
  await sees(page, "0% of 4");
  await sees(page, "In use, but working less well.");
  await press("Still holds");
  await sees(page, "Confirmed");
  expect((await memory.healthReport()).stale).toEqual([]);
});
