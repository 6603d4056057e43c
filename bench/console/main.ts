import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import type { Browser, Page } from "playwright-core";
import { open } from "../../src/index.ts";
import { openBackend } from "../../src/sdk/open-backend.ts";
import { startConsole } from "../../src/surfaces/http/start-server.ts";
import { median, milliseconds } from "../speed/measure.ts";
import { launchChromium } from "./chromium.ts";
import { fillStore, type Size } from "./fill-store.ts";

const ROUNDS = 5;
const SIZES: Size[] = [
  { memories: 1000, lessons: 20 },
  { memories: 100_000, lessons: 2000 },
];

/** Each view's address, and an element that is only there once it has drawn its answer. */
const VIEWS = {
  "Overview, all projects": ["/", ".panel"],
  "Overview, one project": ["/?project=project-0", ".trouble"],
  Precedents: ["/precedents?project=project-0", "article"],
  "Review queue": ["/review", ".queue li"],
  Lessons: ["/lessons", "tbody tr"],
  "Lessons, searched": ["/lessons?q=deploy", "tbody tr"],
  "A lesson": ["/lessons/LESSON", ".timeline li"],
  "Try it": ["/try?project=project-0&q=The+deploy+fails&env=os%3Dlinux", ".divided li"],
  Health: ["/health", "body:has(.stats) .effect"],
  Memories: ["/memory", ".rows li"],
  "Memories, searched": ["/memory?q=deploy", ".rows li"],
  Sessions: ["/memory/sessions", ".rows li"],
  "A session": ["/memory/sessions/one?id=session-0", ".step"],
  Conflicts: ["/memory/conflicts", ".rows li"],
  "Conflicts, audited": ["/memory/conflicts?audit=1", ".rows li"],
} as const;

interface Subject {
  page: Page;
  origin: string;
  /** The id of a lesson that has outcomes. */
  lesson: string;
  close(): Promise<void>;
}

// --stores DIR keeps the filled stores there, for the next run.
const { values: flags } = parseArgs({ options: { stores: { type: "string" } } });
const folder = flags.stores ?? mkdtempSync(join(tmpdir(), "hardwon-console-"));
mkdirSync(folder, { recursive: true });
const browser = await launchChromium();
const subjects: Subject[] = [];

try {
  for (const size of SIZES) subjects.push(await openConsole(browser, size));
  console.log(`${cpus().length} cores, ${process.platform} ${process.arch}, Node ${process.versions.node}\n`);
  console.log(
    "| View | Page, small | Page, large | Server CPU, small | Server CPU, large |\n|---|---|---|---|---|",
  );
  for (const [name, [path, drawn]] of Object.entries(VIEWS)) {
    const samples = subjects.map(() => ({ wall: [] as number[], cpu: [] as number[] }));
    // The stores take turns, so that whatever else the machine does falls on both.
    for (let round = 0; round < ROUNDS; round++) {
      for (const [index, subject] of subjects.entries()) {
        const { wall, cpu } = await visit(subject, path, drawn);
        samples[index]?.wall.push(wall);
        samples[index]?.cpu.push(cpu);
      }
    }
    const cells = [...samples.map(({ wall }) => wall), ...samples.map(({ cpu }) => cpu)];
    console.log(`| ${name} | ${cells.map((times) => `${Math.round(median(times))} ms`).join(" | ")} |`);
  }
} finally {
  await browser.close();
  for (const subject of subjects) await subject.close();
  if (!flags.stores) rmSync(folder, { recursive: true, force: true });
}

async function openConsole(browser: Browser, size: Size): Promise<Subject> {
  const db = join(folder, `${size.memories}.db`);
  if (!existsSync(db)) await fillStore(db, size);
  const lesson = await mostUsedLesson(db);
  const backend = await openBackend({ db });
  const { link, stop } = await startConsole(backend, { port: 0 });
  const page = await browser.newPage();
  // Only a guard against hangs.
  page.setDefaultTimeout(300_000);
  await page.goto(link());
  await page.locator(".panel").first().waitFor();
  return {
    page,
    lesson,
    origin: new URL(page.url()).origin,
    close: () => stop().then(() => backend.database.close()),
  };
}

async function mostUsedLesson(db: string): Promise<string> {
  const memory = await open({ db });
  const { lessons } = await memory.lessonList();
  await memory.close();
  return lessons.reduce((most, each) => (each.uses > most.uses ? each : most)).id;
}

/** A full page load, so that no answer is cached. The CPU time is this process's, which also drives the browser. */
async function visit(
  { page, origin, lesson }: Subject,
  path: string,
  drawn: string,
): Promise<{ wall: number; cpu: number }> {
  const before = process.cpuUsage();
  const wall = await milliseconds(async () => {
    await page.goto(origin + path.replace("LESSON", lesson), { waitUntil: "commit" });
    await page.waitForFunction(
      (selector) => Reflect.get(globalThis, "document").querySelector(selector) !== null,
      drawn,
    );
  });
  const { user, system } = process.cpuUsage(before);
  return { wall, cpu: (user + system) / 1000 };
}
