import { expect } from "vitest";
import { unwrapped, wrapped } from "../support/precedents.ts";
import { recordSessions, works } from "../support/record-sessions.ts";
import { startTeam } from "../support/start-team.ts";
import { browserTest, sees, signIn, withBrowser } from "./browser.ts";

const openTab = withBrowser();
const project = "shop";

/** A project in which one lint error was mended once and then met again, and `go test` keeps working. */
async function taught(path: string, token: { projects?: string[] } = {}) {
  const { url, member } = await startTeam();
  const { memory } = await member();
  const tests = works("go test ./...", "ok");
  await recordSessions(memory, [
    [...wrapped("cart"), tests],
    [unwrapped("tax"), tests],
  ]);
  await memory.memoryConsolidate();
  await memory.precedentEnable({ project });
  const page = await openTab(url + path);
  await signIn(page, (await member(token)).token);
  return { page, memory };
}

browserTest(
  "the overview leads to a precedent's diff, which is withdrawn once and made a lesson",
  async () => {
    const { page, memory } = await taught("/");
    await sees(page, "50% of the failed calls");
    await page.getByRole("link", { name: "wrapcheck" }).click();
    const card = page.getByRole("article").filter({ hasText: '+ return fmt.Errorf("load cart: %w", err)' });

    await card.getByRole("button", { name: "Withdraw" }).dblclick({ delay: 150 });
    await card.getByRole("button", { name: "Restore" }).waitFor();
    expect((await memory.precedentList({ project, standing: "withdrawn" })).total).toBe(1);
    await page.getByRole("button", { name: "Undo" }).click();
    await card.getByRole("button", { name: "Withdraw" }).waitFor();

    await card.getByRole("button", { name: "Make a lesson" }).click();
    await page.waitForURL(/\/review\/les_/);
    expect((await memory.lessonList({ status: "candidate" })).lessons).toMatchObject([
      { body: expect.stringContaining("load cart") },
    ]);
  },
);

browserTest("know-how is withdrawn from briefings, and made a lesson", async () => {
  const { page, memory } = await taught("/precedents/know-how");
  const row = page.getByRole("listitem").filter({ hasText: "go test" });
  await row.getByRole("button", { name: "Withdraw" }).click();
  await row.getByText("Withdrawn").waitFor();
  expect((await memory.briefing({ project })).text).not.toContain("test: `go test");

  await row.getByRole("button", { name: "Make a lesson" }).click();
  await page.getByRole("heading", { level: 1, name: "To test, run go test" }).waitFor();
});

browserTest("a session's page shows what the agent was told, after the step that it was about", async () => {
  const { page, memory } = await taught("/");
  const session = { project, session_id: "today", task: "Lint", outcome: "unknown" } as const;
  const [failure, ...mending] = wrapped("invoice");
  await memory.trajectoryRecord({ ...session, steps: [failure] });
  await memory.advise({ project, session_id: "today", moment: "after_call", ...failure });
  await memory.trajectoryRecord({ ...session, steps: mending });

  await page.goto(new URL("/memory/sessions/one?id=today&only=told", page.url()).href);
  await sees(page, "Told after this failure");
  expect(await page.locator(".rows > li").allTextContents()).toEqual([
    expect.stringMatching(/^Failed.*make lint/s),
    expect.stringMatching(/^Told after this failure.*load cart: %w/s),
  ]);
});

browserTest(
  "try it gives advise's words, and keeps a long error through a reload and a change of project",
  async () => {
    const { page, memory } = await taught("/try?project=depot", { projects: ["depot", project] });
    const output = `${"compiling a package\n".repeat(900)}${unwrapped("invoice").output}`;
    const error = page.getByRole("textbox", { name: "Error" });
    await page.getByRole("textbox", { name: "Command" }).fill("make lint");
    await error.fill(output);
    await sees(page, "An agent would be told nothing here.");
    await page.getByLabel("Project", { exact: true }).selectOption(project);
    await page.reload();

    const asked = {
      project,
      session_id: "today",
      moment: "after_call",
      ...unwrapped("invoice"),
      output,
    } as const;
    expect((await memory.call("request_list", { project })).requests).toEqual([]);
    const { text } = await memory.advise(asked);
    expect(text).toContain("load cart");
    expect(await page.locator(".told-text").textContent()).toBe(text);
    expect(await error.inputValue()).toBe(output);
    expect(await page.getByLabel("Happens in").getByRole("option").allTextContents()).toEqual([
      "depot",
      project,
    ]);
  },
);

browserTest("try it shows only the lessons that an agent gets, of five that apply", async () => {
  const { page, memory } = await taught("/try?project=shop&q=The+bundle+is+stale");
  for (const cache of ["edge", "proxy", "browser", "worker", "disk"]) {
    const { id } = await memory.playbookSave({
      project,
      title: `Purge the ${cache} cache`,
      symptom: "The bundle is stale",
      steps: [`Empty the ${cache} cache.`],
      preconditions: { must: ["project = shop"], must_not: [], typical_env: {} },
    });
    await memory.lessonApprove({ id, override: true, reason: "Nobody else is on the team" });
  }
  await page.reload();
  const told = async () => (await page.locator(".told-text").textContent())?.match(/Empty the/g);

  expect(await told()).toHaveLength(1);
  await page.getByLabel("When").selectOption("lookup");
  await page.getByText("Hardwon has a lesson for this error").waitFor({ state: "detached" });
  expect(await told()).toHaveLength(3);
});

browserTest("health rolls back all that one learner drafted", async () => {
  const { page, memory } = await taught("/");
  await recordSessions(memory, [wrapped("invoice"), wrapped("refund")]);
  const [{ id }] = (await memory.memoryConsolidate()).created;

  await page.getByRole("link", { name: "Health" }).click();
  await page.getByRole("button", { name: "Roll back conventions" }).click();
  await page.getByLabel("Reason").fill("It words them badly");
  await page.keyboard.press("Enter");
  await sees(page, "1 waiting draft went");
  expect((await memory.lessonGet({ id })).status).toBe("expired");
});
