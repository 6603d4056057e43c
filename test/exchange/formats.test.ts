import { join, relative } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { listFiles } from "../../src/adapters/exchange/read/list-files.ts";
import { readImportFile, readImportText } from "../../src/adapters/exchange/read/read-file.ts";
import { temporaryFolder } from "../support/temporary-folder.ts";
import { SKILL } from "./project.ts";

function read(content: unknown, path = "file") {
  const { items } = readImportText(typeof content === "string" ? content : JSON.stringify(content), path);
  return items.map((item) =>
    "lesson" in item ? item.lesson : "memory" in item ? item.memory : item,
  ) as Record<string, unknown>[];
}
const titles = (text: string) => read(text).map(({ title }) => title);

describe("Markdown", () => {
  it("takes each bullet as a lesson, with its heading, its sub-items and its code", () => {
    const text =
      "# CLAUDE.md\n\nThis file guides agents.\n\n## Never\n\n- Edit generated files by hand\n  - not even comments\n- Push to main. Open a branch.\n\n```sh\n# not a heading\n- not a bullet\n```\n";
    expect(read(text)).toMatchObject([
      {
        kind: "rule",
        title: "Never: Edit generated files by hand",
        body: "Edit generated files by hand\n- not even comments",
      },
      { title: "Never: Push to main", body: expect.stringContaining("- not a bullet") },
    ]);
  });

  it("keeps a procedure, an introduced list and an enumeration whole", () => {
    const text =
      "## Releasing\n\n1. Bump the version number\n2. Tag the release commit\n\n## Done\n\nWork is done when:\n\n- all the tests pass\n- the docs are updated\n\n## Stack\n\n- React\n- Vite\n";
    expect(titles(text)).toEqual(["Releasing", "Done: Work is done when", "Stack"]);
  });

  it.each([
    [
      "bold labels",
      "## 2026-01-05: Stale cache\n\n**Problem:** The build served old assets.\n\n**Fix:** Clear the cache first.\n",
    ],
    [
      "bullets",
      "## L3 Stale cache\n\n- Symptom: The build served old assets.\n- Rule: Clear the cache first.\n",
    ],
    [
      "headings",
      "## Stale cache\n\n### Problem\n\nThe build served old assets.\n\n### Solution\n\nClear the cache first.\n",
    ],
  ])("reads a write-up in %s as one playbook", (_form, text) => {
    expect(read(`# Lessons\n\n${text}`)).toMatchObject([
      { kind: "playbook", title: "Stale cache", symptom: "The build served old assets." },
    ]);
  });

  it("splits write-ups that share a heading, and a table of fixes", () => {
    const pairs =
      "## 2026-01-05\n\n- Mistake: Guessed the port.\n- Rule: Read the port from the log.\n- Mistake: Skipped the lint.\n- Rule: Lint before a commit.\n";
    expect(titles(pairs)).toEqual(["Read the port from the log.", "Lint before a commit."]);
    expect(
      read("| Problem | Fix |\n|---|---|\n| Port in use | Stop the old server |\n| No disk | Prune images |"),
    ).toMatchObject([{ symptom: "Port in use", title: "Stop the old server" }, { symptom: "No disk" }]);
  });

  it("passes over comments and names an included file", () => {
    expect(read("<!--\nAdd rules here\n-->\n\n@AGENTS.md\n")).toMatchObject([
      { at: "line 5", skipped: expect.any(String) },
    ]);
  });
});

describe("skills", () => {
  it("keeps a valid one word for word", () => {
    expect(read(SKILL)).toMatchObject([
      { kind: "skill", title: "Flashing", symptom: "Flash the test board", body: SKILL },
    ]);
  });

  it("repairs front matter that agents accept and the specification doesn't", () => {
    const [skill] = read("---\nname: Flash Board\ndescription: Use when: the board hangs\n---\nReset it.\n");
    expect(skill?.body).toBe(
      '---\nname: flash-board\ndescription: "Use when: the board hangs"\n---\nReset it.\n',
    );
  });
});

describe("ACE", () => {
  it("reads bullets with and without counters, over several lines", () => {
    const text =
      "## STRATEGIES\n[str-00001] helpful=4 harmful=0 :: Page through results:\n  for page in pages\n[str-00002] helpful=0 harmful=3 :: Guess ids\n\n## OTHERS\n- [misc-00003] Check the units (helpful=1, harmful=0, neutral=0)\n";
    expect(read(text)).toMatchObject([
      { body: "Page through results:\n  for page in pages", origin: "model" },
      { at: "line 4", skipped: expect.stringContaining("harmful") },
      { body: "Check the units" },
    ]);
  });

  it("reads each generation of the JSON", () => {
    expect(read({ bullets: { a: { content: "Check the units" } } })).toMatchObject([
      { body: "Check the units" },
    ]);
    const skills = {
      a: { issue: "Totals are off", insight: "Round last" },
      b: { content: "Old", status: "invalid" },
    };
    expect(read({ skills })).toMatchObject([
      { kind: "playbook", symptom: "Totals are off", steps: ["Round last"] },
      { skipped: "ACE has retired it" },
    ]);
  });
});

describe("mem0", () => {
  const record = { id: "m1", memory: "Likes tea", user_id: "kim", created_at: "2025-01-02T03:04:05Z" };
  it.each([
    ["a page", { count: 1, results: [record] }],
    ["a list", [record]],
    ["pages", [{ results: [record] }, { results: [] }]],
    [
      "the JavaScript client's spelling",
      [{ id: "m1", memory: "Likes tea", userId: "kim", createdAt: record.created_at }],
    ],
    [
      "OpenMemory",
      {
        user: { user_id: "kim" },
        export_meta: {},
        memories: [{ ...record, memory: undefined, content: "Likes tea", user_id: "7" }],
      },
    ],
  ])("reads %s", (_form, document) => {
    expect(read(document)).toMatchObject([
      { text: "Likes tea", user_id: "kim", observation_date: record.created_at },
    ]);
  });

  it("reads the plugin's Markdown", () => {
    const block = (id: string) =>
      `---\nid: ${id}\ncreated_at: 2025-01-02\ntype: decision\nbranch: \n---\nText of ${id}\n\n`;
    expect(read(block("a") + block("b"))).toMatchObject([
      { text: "Text of a", metadata: { type: "decision" } },
      { id: "b" },
    ]);
  });

  it("reads packed JSON Lines, and names the broken line", async () => {
    const folder = temporaryFolder({
      "m.gz": gzipSync(`${JSON.stringify(record)}\n{"id": \n${JSON.stringify(record)}\n`),
    });
    const { items } = await readImportFile(join(folder, "m.gz"));
    expect(items).toMatchObject([
      { memory: {} },
      { memory: {} },
      { at: "line 2", skipped: "it is cut off, and so not valid JSON" },
    ]);
  });
});

describe("reasoning banks", () => {
  it("keeps a strategy's target and parameter, and never its values", () => {
    const entry = {
      context: { project_id: "p1", api_key: "first-value" },
      error: "401 key expired",
      root_cause: "The key has expired",
      strategy: { action: "replace_param", param: "api_key", new_value: "second-value" },
    };
    const lessons = read([entry, { context: {} }]);
    expect(lessons).toMatchObject([
      {
        symptom: "401 key expired",
        strategy: { name: "replace_param", param: "api_key" },
        preconditions: { must: ["task.project_id = p1"] },
      },
      { skipped: expect.any(String) },
    ]);
    expect(JSON.stringify(lessons)).not.toContain("-value");
  });

  it("reads titled reasoning, as objects and as Markdown", () => {
    const expected = [{ title: "Sort first", symptom: "Finding the oldest order", steps: ["Sort by date."] }];
    const item = { title: "Sort first", description: "Finding the oldest order", content: "Sort by date." };
    const text =
      "# Memory Item 1\n## Title Sort first\n## Description Finding the oldest order\n## Content Sort by date.";
    expect(read({ memories: [item] })).toMatchObject(expected);
    expect(read([{ query: "Oldest order?", memory_items: [text] }])).toMatchObject(expected);
  });
});

it.each([
  ['{"results": [{"memory": "cut', "not valid JSON"],
  ['{"name": "shop", "version": "1.0.0"}', "not from mem0"],
  ["PK\u0003\u0004\0\0", "not text"],
  [" \n", "empty"],
  ["format: hardwon-lessons/1\nlessons: []\nlessons: []", "line 3 repeats"],
  ["format: hardwon-lessons/1\nlesons:\n  - title: A typo", "no field named lessons"],
])("says why it can't read %j", (text, reason) => {
  expect(read(text)).toMatchObject([{ skipped: expect.stringContaining(reason) }]);
});

it("takes only the usual files from a project, and one file from a skill's folder", async () => {
  const paths = [".claude/skills/a/SKILL.md", "CLAUDE.md", "tasks/lessons.md"];
  const others = ["package.json", "README.md", ".claude/skills/a/lessons.md", "node_modules/x/CLAUDE.md"];
  const folder = temporaryFolder(Object.fromEntries([...paths, ...others].map((path) => [path, ""])));
  expect((await listFiles(folder)).map((path) => relative(folder, path).replaceAll("\\", "/"))).toEqual(
    paths,
  );
});

it.each([
  [
    "pages that were printed one after another",
    (pages) => pages.map((page) => JSON.stringify(page, null, 2)).join("\n"),
  ],
  [
    "files joined with their byte order marks",
    (pages) => pages.map((page) => `\ufeff${JSON.stringify(page)}`).join(""),
  ],
  [
    "a list with comments",
    (pages) => `// "mine" [\n[\n${pages.map((page) => `${JSON.stringify(page)}, /* } */`).join("\n")}\n]`,
  ],
])("reads %s", (_form, join) => {
  const pages = ["See https://a.example, ]", "Has a dog"].map((memory) => ({ results: [{ memory }] }));
  expect(read(join(pages))).toMatchObject([{ text: "See https://a.example, ]" }, { text: "Has a dog" }]);
});

it("keeps the whole items of a list that is cut off, and says that it is", () => {
  expect(read('[\n {"memory": "Has a dog"},\n {"memory": "Has a c')).toMatchObject([
    { text: "Has a dog" },
    { at: "line 3", skipped: expect.stringContaining("cut off") },
  ]);
});

it("reads a passage full of @ signs that is no list of includes", () => {
  const text = `${"@a".repeat(60)} are the owners`;
  expect(read(text)).toMatchObject([{ body: text }]);
});

it("reads a line that PowerShell appended in UTF-16", () => {
  const appended = Buffer.from("- Seed the data first.\n", "utf16le").toString();
  expect(titles(`- Pin every dependency.\n${appended}`)).toEqual([
    "Pin every dependency.",
    "Seed the data first.",
  ]);
});

it("reads text as it was pasted or printed", () => {
  const pasted =
    "#\u00a0Lessons\n\n-\u00a0Pin every dependency.\n\u001b[32m- Seed the data\0 first.\u001b[0m\n";
  expect(titles(pasted)).toEqual(["Pin every dependency.", "Seed the data first."]);
  expect(read('```json\n[{"memory": "Says \\"NaN\\" a lot", "score": NaN}]\n```')).toMatchObject([
    { text: 'Says "NaN" a lot' },
  ]);
});
