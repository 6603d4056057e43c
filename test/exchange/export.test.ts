import { existsSync, lstatSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { exportBlock, exportSkills } from "../../src/adapters/exchange/export-release.ts";
import { writeLessonsFile } from "../../src/adapters/exchange/lessons-file.ts";
import { findBlock, markedBlock } from "../../src/adapters/exchange/marked-block.ts";
import { readImportText } from "../../src/adapters/exchange/read/read-file.ts";
import { nameOf, writeSkill } from "../../src/adapters/exchange/skill-file.ts";
import { propose } from "../../src/gate/propose/propose.ts";
import { canary, derivedDraft, ON_LINUX, openGate, XPATH } from "../support/lessons.ts";
import { project, SKILL } from "./project.ts";

const RELEASE = { lessons: [{ id: "a", kind: "playbook" as const, ...XPATH }], retired: [] };

it("offers only what a maintainer approved", async () => {
  const gate = await openGate();
  const { maintainer, context } = gate;
  await maintainer.playbookSave({ ...XPATH, title: "Still a candidate" });
  const { lesson } = await propose(context, await derivedDraft(gate, ["s1", "s2"]));
  expect(lesson.status).toBe("canary");
  expect(await maintainer.lessonExport()).toMatchObject({
    lessons: [],
    warnings: [{ code: "not_approved" }],
  });
  await maintainer.lessonConfirm({ id: lesson.id });
  expect((await maintainer.lessonExport()).lessons).toMatchObject([{ id: lesson.id }]);
});

it("keeps any text as text, in every format", () => {
  const pieces = [
    "---",
    "\n",
    "\n---\n",
    "<!-- hardwon:end -->",
    "\n<!-- hardwon:begin -->\n",
    "\n```\n",
    "../",
    ": ",
    "#",
    '"',
    "\\",
    "é日",
    "\u2028",
    " ",
    "a",
  ];
  const text = fc
    .array(fc.constantFrom(...pieces), { maxLength: 8 })
    .map((parts) => parts.join(""))
    .filter((each) => /\S/.test(each));
  fc.assert(
    fc.property(text, text, (title, body) => {
      const lesson = { id: "a", kind: "playbook" as const, title, body, steps: [body], symptom: body };
      const block = markedBlock([lesson]);
      expect(findBlock(`${block}\nMine`)).toEqual({ start: 0, end: block.length });
      const skill = writeSkill(lesson, nameOf(lesson));
      expect(parse(skill.split("---")[1] ?? "").name).toMatch(/^[a-z0-9]+(-[a-z0-9]+)*$/);
      const files = [skill, ...[".yaml", ".md", ".json"].map((name) => writeLessonsFile([lesson], name))];
      for (const file of files) expect(readImportText(file, "file").items).toMatchObject([{ lesson }]);
    }),
    { numRuns: 300, examples: [["\n<!-- hardwon:begin -->\n \n<!-- hardwon:begin -->\n ", "---"]] },
  );
});

describe("AGENTS.md", () => {
  it("changes only our block, is stable, and is not imported again", async () => {
    const mine = "# Ours\n\n- Keep functions short and plain.\n";
    const { cli, memory, read, write, git } = await project({ "AGENTS.md": mine });
    const { id } = await canary(memory);
    await cli(["export", "AGENTS.md"]);
    expect(read("AGENTS.md")).toContain("Not if: `renderer in (canvas, webgl)`");
    const first = `${read("AGENTS.md")}Written below the block`;
    write("AGENTS.md", first);
    expect((await cli(["export", "AGENTS.md", "--json"])).json().changed).toEqual([]);
    expect((await cli(["import", "AGENTS.md", "--json"])).json()).toMatchObject({
      lessons: 2,
      duplicates: 0,
    });

    await memory.lessonRollback({ id });
    await cli(["export", "--format", "agents-md"]);
    expect(read("AGENTS.md")).toBe(`${mine}\n${markedBlock([])}\nWritten below the block`);
    expect(git("status", "--porcelain")).toBe("M AGENTS.md");
  });

  it.each([
    ["UTF-16 with CRLF", "utf16le", Buffer.from("\ufeff# Café\r\nText\r\n", "utf16le"), "\r\n"],
    ["UTF-8 with a mark", "utf8", Buffer.from("\ufeff# Café\n"), "\n"],
    ["a code block left open", "utf8", Buffer.from("```sh\nmake\n"), "\n"],
    [
      "our markers as an example",
      "utf8",
      Buffer.from("```\n<!-- hardwon:begin -->\n<!-- hardwon:end -->\n```\n"),
      "\n",
    ],
  ] as const)("keeps every byte of a file in %s", async (_name, encoding, before, ending) => {
    const { folder, write, bytes } = await project();
    write("AGENTS.md", before);
    await exportBlock(join(folder, "AGENTS.md"), RELEASE);
    expect((await exportBlock(join(folder, "AGENTS.md"), RELEASE)).changed).toEqual([]);
    const added = `\n${markedBlock(RELEASE.lessons)}\n`.replaceAll("\n", ending);
    expect(bytes("AGENTS.md")).toEqual(Buffer.concat([before, Buffer.from(added, encoding)]));
  });

  it("names a file that isn't valid UTF-8 and leaves it as it is, but still exports skills beside one", async () => {
    const before = Buffer.from("# Caf\xe9\n", "latin1");
    const { folder, write, bytes } = await project({ "skills/theirs/SKILL.md": "" });
    for (const name of ["AGENTS.md", "skills/theirs/SKILL.md"]) write(name, before);
    await expect(exportBlock(join(folder, "AGENTS.md"), RELEASE)).rejects.toThrow(
      "AGENTS.md is not valid UTF-8",
    );
    expect(await exportSkills(join(folder, "skills"), RELEASE)).toMatchObject({
      exported: RELEASE.lessons.length,
      warnings: [{ message: expect.stringContaining("SKILL.md is not valid UTF-8") }],
    });
    expect([bytes("AGENTS.md"), bytes("skills/theirs/SKILL.md")]).toEqual([before, before]);
  });

  it("writes through a link, and refuses a block with no end", async () => {
    const { folder, read, write } = await project({ "AGENTS.md": "Mine\n" });
    symlinkSync("AGENTS.md", join(folder, "CLAUDE.md"));
    await exportBlock(join(folder, "CLAUDE.md"), RELEASE);
    expect([lstatSync(join(folder, "CLAUDE.md")).isSymbolicLink(), read("AGENTS.md")]).toEqual([
      true,
      expect.stringContaining("XPath"),
    ]);
    write("AGENTS.md", "<!-- hardwon:begin -->\nMine\n");
    await expect(exportBlock(join(folder, "AGENTS.md"), RELEASE)).rejects.toMatchObject({ code: "conflict" });
  });
});

describe("skills", () => {
  it("writes valid folders that import back as they were, and removes a withdrawn one", async () => {
    const [ours, theirs] = [await project(), await project()];
    const playbook = await canary(ours.memory);
    const skill = await ours.memory.lessonPropose({
      kind: "skill",
      title: "Flashing",
      body: SKILL,
      preconditions: ON_LINUX,
    });
    await ours.approveAll();
    await ours.cli(["export", "skills"]);
    const folder = join(ours.folder, "skills");
    expect(readdirSync(folder)).toEqual(["flash-board", "use-a-full-xpath-when-an-element-cant-be-located"]);
    const { metadata, ...head } = parse(ours.read("skills/flash-board/SKILL.md").split("---")[1] ?? "");
    expect(head).toEqual({
      name: "flash-board",
      description: "Flash the test board",
      compatibility: "Only if: os = linux",
    });
    expect(metadata.author).toBe("firmware");

    await theirs.cli(["import", folder]);
    const hashes = (await theirs.memory.lessonList()).lessons.map(({ content_hash }) => content_hash);
    expect(hashes.sort()).toEqual([playbook.content_hash, skill.content_hash].sort());
    await ours.memory.lessonRollback({ id: playbook.id });
    await ours.cli(["export", "skills"]);
    expect(readdirSync(folder)).toEqual(["flash-board"]);
  });

  it("never overwrites a skill that someone else wrote or edited", async () => {
    const taken = `skills/${nameOf({ kind: "playbook", ...XPATH })}`;
    const { cli, memory, approveAll, read, write, folder } = await project({
      "skills/flash-board/SKILL.md": SKILL,
      [`${taken}/SKILL.md`]: "Mine",
    });
    await cli(["import", "skills/flash-board"]);
    await approveAll();
    await canary(memory);
    const { changed, warnings } = (await cli(["export", "skills", "--json"])).json();
    expect([read("skills/flash-board/SKILL.md"), read(`${taken}/SKILL.md`)]).toEqual([SKILL, "Mine"]);
    expect([changed.length, warnings.length, existsSync(join(folder, changed[0]))]).toEqual([1, 1, true]);

    write(changed[0], `${read(changed[0])}\nMy own note.\n`);
    await cli(["export", "skills"]);
    expect(read(changed[0])).toContain("My own note.");
  });
});

describe("a lessons file", () => {
  it("carries a team's edits both ways, and loses nobody's lessons", async () => {
    const [ours, theirs] = [await project(), await project()];
    const file = join(ours.folder, "lessons.yaml");
    const lesson = await canary(ours.memory);
    await ours.cli(["export", file]);
    await theirs.cli(["import", file]);
    expect((await theirs.memory.lessonList()).lessons).toMatchObject([
      { content_hash: lesson.content_hash, status: "candidate" },
    ]);

    await canary(theirs.memory, { title: "Wait for the page" });
    await theirs.cli(["export", file]);
    ours.write("lessons.yaml", ours.read("lessons.yaml").replace("Locate the element by it", "Use it once"));
    expect((await ours.cli(["export", file, "--json"])).json()).toMatchObject({
      changed: [],
      warnings: [{ code: "edited_elsewhere" }],
    });
    expect((await ours.cli(["import", file, "--json"])).json().lessons).toBe(2);
    expect(await ours.memory.lessonGet({ id: lesson.id })).toMatchObject({ version: 2, status: "candidate" });
  });

  it("refuses to replace a file of someone's own", async () => {
    const { cli, read } = await project({ "lessons.md": "- Keep functions short.\n" });
    expect((await cli(["export", "lessons.md"])).code).toBe(1);
    expect(read("lessons.md")).toBe("- Keep functions short.\n");
  });
});
