import { join } from "node:path";
import { expect, test } from "vitest";
import { gitRepository } from "../support/git-repository.ts";
import { openMemory } from "../support/open-memory.ts";
import { EXAMPLE_TRANSCRIPTS } from "../support/project-paths.ts";
import { runCli } from "../support/run-cli.ts";
import { temporaryFolder } from "../support/temporary-folder.ts";
import { browserTest, sees, startUi, withBrowser } from "./browser.ts";

const openTab = withBrowser();
const newFile = () => join(temporaryFolder(), "store.db");

test("ui listens on loopback, and a link's token opens one session and is then spent", async () => {
  const { link, pressEnter, stop } = await startUi(newFile());
  const { origin, hostname } = new URL(link);
  const tokenOf = (url: string) => new URL(url).hash.replace("#token=", "");
  const ask = async (secret: string, headers = {}) =>
    (
      await fetch(`${origin}/api/whoami`, {
        method: "POST",
        body: "{}",
        headers: { authorization: `Bearer ${secret}`, ...headers },
      })
    ).status;
  const [mine, theirs] = ["a".repeat(32), "b".repeat(32)];

  expect(hostname).toBe("127.0.0.1");
  expect(await ask(tokenOf(link))).toBe(401);
  expect(await ask(`guess.${mine}`)).toBe(401);
  expect(await ask(`${tokenOf(link)}.${mine}`)).toBe(200);
  expect(await ask(`${tokenOf(link)}.${theirs}`)).toBe(401);
  expect(await ask(`${tokenOf(link)}.${mine}`)).toBe(200);
  expect(await ask(`${tokenOf(link)}.${mine}`, { origin: "http://elsewhere.example" })).toBe(403);
  expect(await ask(`${tokenOf(await pressEnter())}.${theirs}`)).toBe(200);
  expect(await stop()).toEqual([0, null]);
});

test("only the console's own files come without a token, under a strict policy", async () => {
  const { origin, port } = new URL((await startUi(newFile())).link);
  const page = await fetch(`${origin}/lessons/les_1`);
  const script = /src="([^"]+\.js)"/.exec(await page.text())?.[1];

  expect(page.headers.get("content-security-policy")).toMatch(
    /^default-src 'none'; script-src 'self'; style-src 'self';/,
  );
  expect((await fetch(origin + script)).headers.get("content-type")).toContain("javascript");
  expect((await fetch(`${origin}/assets/..%2F..%2Fcli.js`)).status).toBe(404);
  expect((await fetch(`${origin}/openapi.json`)).status).toBe(401);

  const second = await runCli(["ui", "--db", newFile(), "--port", port, "--no-open"]);
  expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining("the port is in use") });
});

browserTest("learn, review, approve, see it applied, roll back", async () => {
  const db = newFile();
  const memory = await openMemory({ db, policy: "team" });
  await runCli(["learn", EXAMPLE_TRANSCRIPTS, "--db", db]);
  const { id, project } = (await memory.reviewQueue()).groups[0].lesson;
  const page = await openTab((await startUi(db)).link);
  await sees(page, "had met");
  await page.getByRole("link", { name: "Review" }).click();

  await page.locator("pre mark").first().waitFor();
  expect(await page.locator("pre mark").allTextContents()).toEqual([
    expect.stringContaining("No module named pytest"),
    expect.stringContaining("unittest"),
  ]);
  expect(page.url()).not.toContain("token");
  await page.keyboard.press("a");
  await sees(page, "Decided just now");
  expect((await memory.lessonGet({ id })).status).toBe("canary");

  await page.locator(`a[href^="/lessons/${id}"]`).click();
  await page.getByRole("main").getByRole("link", { name: "Try it" }).click();
  await page.locator(".told-text", { hasText: "python -m unittest" }).waitFor();
  expect((await memory.call("request_list", { project })).requests).toEqual([]);

  await page.goBack();
  await page.getByRole("button", { name: "Roll back" }).click();
  await page.getByRole("button", { name: "Restore" }).waitFor();
  expect((await memory.lessonGet({ id })).status).toBe("rolled_back");

  await page.goForward();
  await page.locator(`a[href^="/lessons/${id}"]`).waitFor({ state: "detached" });
  await sees(page, /What the agent is told/);
});

browserTest(
  "a session survives a reload and reaches a new tab, but its link lets no other browser in",
  async () => {
    const { link, stop } = await startUi(newFile());
    const page = await openTab(link.replace("/#", "/review#"));
    await sees(page, "Nothing waits for review");
    await page.reload();
    await sees(page, "Nothing waits for review");

    const tab = await page.context().newPage();
    await tab.goto(new URL("/lessons", link).href);
    await sees(tab, "No lessons yet");
    await sees(await openTab(link), "This link has been used already");

    await stop();
    await page.keyboard.press("4");
    await sees(page, "The server can't be reached.");
  },
);

browserTest("a file's changes name their projects, and git is read too or the cause is given", async () => {
  const db = newFile();
  const memory = await openMemory({ db });
  for (const project of ["shop", "depot"])
    await memory.codeChangeRecord({ project, files: ["cart.ts"], intent: "Keep totals in cents" });
  const { folder, commit } = gitRepository();
  commit("Round each line of the cart", { "cart.ts": "export {};" });
  const page = await openTab((await startUi(db)).link);
  await page.goto(new URL("/memory/code?file=cart.ts", page.url()).href);
  await sees(page, "Several projects have a file of this name");
  for (const project of ["shop", "depot"])
    await page.locator(".timeline .meta", { hasText: project }).waitFor();

  async function readGit(path: string): Promise<void> {
    await page.getByLabel("Repository folder").fill(path);
    await page.getByRole("button", { name: "Read git too" }).click();
  }
  await readGit(temporaryFolder());
  await sees(page, "is in no git repository");
  await readGit(folder);
  await sees(page, "Round each line of the cart");
  expect(await page.getByText("is in no git repository").count()).toBe(0);
});
