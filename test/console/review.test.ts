import { expect } from "vitest";
import { startTeam } from "../support/start-team.ts";
import { XPATH_PLAYBOOK } from "../support/xpath-playbook.ts";
import { browserTest, pressWhenReady, sees, seriousViolations, signIn, withBrowser } from "./browser.ts";

const openTab = withBrowser();
const project = "shop";

async function team() {
  const { url, member } = await startTeam();
  const [maintainer, agent] = [await member({ name: "reviewer" }), await member({ role: "agent" })];
  async function open(path: string, token = maintainer.token) {
    const page = await openTab(url + path);
    await signIn(page, token);
    return page;
  }
  const propose = (changes = {}) => agent.memory.playbookSave({ project, ...XPATH_PLAYBOOK, ...changes });
  return { memory: maintainer.memory, agent, member, open, propose };
}

browserTest("the keyboard alone rejects a group, edits a lesson and approves the edit", async () => {
  const { memory, open, propose } = await team();
  await propose();
  await propose({ title: `${XPATH_PLAYBOOK.title} at once` });
  const { id } = await propose({
    title: "Clear the cache",
    symptom: "Stale bundle after a deploy",
    steps: ["Purge the CDN."],
  });
  const page = await open("/review");
  const { keyboard } = page;
  const shows = (name: string) => page.getByRole("heading", { level: 1, name }).waitFor();

  await shows("XPath");
  await keyboard.press("j");
  await shows("Clear the cache");
  await keyboard.press("k");
  await shows("XPath");

  await keyboard.press("r");
  await keyboard.type("a brittle idea");
  expect(await seriousViolations(page)).toEqual([]);
  for (const key of ["Tab", "Space", "Control+Enter"]) await keyboard.press(key);
  await shows("Clear the cache");
  expect((await memory.lessonList({ status: "rejected" })).total).toBe(2);
  expect((await memory.auditLog()).events.at(-1).payload.reason).toBe("a brittle idea");

  await keyboard.press("e");
  await keyboard.press("End");
  await keyboard.type(" first");
  await keyboard.press("Control+Enter");
  await sees(page, "+ Clear the cache first");

  await pressWhenReady(page, "a");
  await sees(page, "Approve your own proposal?");
  await keyboard.type("only the title changed");
  await keyboard.press("Enter");
  await sees(page, "Nothing waits for review");
  expect(await memory.lessonGet({ id })).toMatchObject({
    version: 2,
    status: "canary",
    steps: ["Purge the CDN."],
    preconditions: XPATH_PLAYBOOK.preconditions,
  });
});

browserTest("G shows a group, then approves its lead and rejects the rest", async () => {
  const { memory, open, propose } = await team();
  const { id } = await propose();
  await propose({ title: `${XPATH_PLAYBOOK.title} at once` });
  const page = await open("/review");
  await sees(page, "+1 similar");
  await page.keyboard.press("g");
  await page.getByRole("dialog").getByText("at once").waitFor();
  await page.keyboard.press("Control+Enter");
  await sees(page, "Nothing waits for review");
  expect((await memory.lessonList()).lessons).toMatchObject([
    { id, status: "canary" },
    { status: "rejected" },
  ]);
});

browserTest("the keys carry on past the end of a page, and Esc gives them back from a field", async () => {
  const { memory, open, propose } = await team();
  for (let index = 0; index < 41; index++)
    await propose({ project: `shop-${index}`, title: `Lesson ${index}.` });
  const { groups } = await memory.reviewQueue({ offset: 39 });
  const page = await open(`/review/${groups[0].lesson.id}`);
  const shows = (name: string) => page.getByRole("heading", { level: 1, name }).waitFor();
  await shows(groups[0].lesson.title);

  await page.getByLabel("Project", { exact: true }).focus();
  for (const key of ["Escape", "j"]) await page.keyboard.press(key);
  await shows(groups[1].lesson.title);
  await page.keyboard.press("k");
  await shows(groups[0].lesson.title);
  await page.keyboard.press("j");
  await shows(groups[1].lesson.title);
  await page.keyboard.press("a");
  await sees(page, "40 waiting");
  await shows(groups[0].lesson.title);
  await sees(page, "Decided just now");
  expect((await memory.lessonGet({ id: groups[1].lesson.id })).status).toBe("canary");
});

browserTest("on a phone, Queue leads back to the page that the card is on", async () => {
  const { memory, open, propose } = await team();
  for (let index = 0; index < 41; index++)
    await propose({ project: `shop-${index}`, title: `Lesson ${index}.` });
  const [{ lesson }] = (await memory.reviewQueue({ offset: 40 })).groups;
  const page = await open(`/review/${lesson.id}?offset=40`);
  await page.setViewportSize({ width: 360, height: 740 });

  await page.getByRole("link", { name: "Queue", exact: true }).click();
  await page.getByRole("link", { name: lesson.title }).waitFor();
  expect(page.url()).toMatch(/\/review\?offset=40$/);
});

browserTest("conditions can be edited to rule out what was typical", async () => {
  const { memory, open, propose } = await team();
  const { id } = await propose();
  const page = await open("/review");
  await page.getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("Only if").fill("renderer = svg");
  await page.keyboard.press("Control+Enter");
  await page.getByRole("dialog").getByRole("alert").waitFor();

  await page.getByLabel("Typically").fill("renderer = svg");
  await page.keyboard.press("Control+Enter");
  await sees(page, "+ Only if: renderer = svg");
  expect((await memory.lessonGet({ id })).preconditions.typical_env).toEqual({ renderer: "svg" });
});

browserTest("approving what changed since it was shown releases nothing", async () => {
  const { memory, open, propose } = await team();
  const { id } = await propose();
  const page = await open("/review");
  await sees(page, XPATH_PLAYBOOK.steps[0]);

  await propose({ id, steps: ["Delete the test."] });
  await page.keyboard.press("a");
  await sees(page, "Nothing was changed.");
  await page.getByRole("button", { name: "Go on" }).click();
  await sees(page, "Delete the test.");
  expect((await memory.lessonList({ status: "canary" })).total).toBe(0);
});

browserTest("markup in a lesson or a memory stays text", async () => {
  const { memory, open, propose } = await team();
  const markup = '<img src="/x" onerror="window.ran=1"><b id="made">bold</b>';
  const { id } = await propose({ title: markup, symptom: markup, steps: [markup, `\`${markup}\``] });
  const { memories } = await memory.retain({ project, text: markup });
  const page = await open("/");

  for (const path of [
    "/review",
    "/lessons",
    `/lessons/${id}`,
    "/memory",
    `/memory/records/${memories[0].id}?quote=%3Cb`,
  ]) {
    await page.goto(new URL(path, page.url()).href);
    await sees(page, markup);
    expect(await page.locator("main img, #made").count()).toBe(0);
    expect(await page.evaluate("window.ran")).toBeUndefined();
  }
});

browserTest("an agent's token is told why it can't review, and the server holds it to that", async () => {
  const { memory, agent, open, propose } = await team();
  const { id } = await propose();
  const page = await open(`/review/${id}`, agent.token);

  await sees(page, "Only a maintainer can review");
  await page.keyboard.press("a");
  await page.goto(new URL(`/lessons/${id}`, page.url()).href);
  await sees(page, "With the agent role you can read it, but not change it.");
  expect(await page.getByRole("main").getByRole("button").count()).toBe(0);
  expect((await agent.post("lesson_approve", { id })).status).toBe(403);
  expect((await memory.lessonGet({ id })).status).toBe("candidate");
});

browserTest("a wrong token is refused, and one limited to two projects is asked for one", async () => {
  const { member, open, propose } = await team();
  await propose();
  const page = await open("/lessons", "wrong");
  await sees(page, "The token is not known to this server.");
  expect(await seriousViolations(page)).toEqual([]);

  await signIn(page, (await member({ role: "reader", projects: [project, "depot"] })).token);
  await page.getByLabel("Project").fill(project);
  await page.keyboard.press("Enter");
  await sees(page, XPATH_PLAYBOOK.title);

  await page.getByRole("button", { name: "Sign out" }).click();
  await sees(page, "Sign in to Hardwon");
  expect(await page.evaluate("sessionStorage.length")).toBe(0);
});
