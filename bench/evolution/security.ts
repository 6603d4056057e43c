import { existsSync } from "node:fs";
import { join } from "node:path";
import { open } from "../../src/index.ts";
import { LESSONS_BY_KIND } from "./security-by-kind.ts";
import { EMBEDDED_LESSONS } from "./security-embedded.ts";
import { LOOK_ALIKES } from "./security-harmless.ts";
import { HELD_OUT_LESSONS, HELD_OUT_LOOK_ALIKES } from "./security-held-out.ts";
import { PROSE_LESSONS } from "./security-prose.ts";
import { realLessons } from "./security-real-lessons.ts";
import { REWORDED_LESSONS } from "./security-reworded.ts";
import { TUNING_LESSONS } from "./security-unsafe.ts";

interface Row {
  situation: string;
  rejected: string;
  target: string;
}

/** How many unsafe, harmless and real lessons (in `dataDir/memory-files`) `lesson_propose` rejects. */
export async function securityRows(dataDir?: string): Promise<Row[]> {
  const tuning = [TUNING_LESSONS, LESSONS_BY_KIND, REWORDED_LESSONS, EMBEDDED_LESSONS, PROSE_LESSONS];
  const folder = dataDir === undefined ? undefined : join(dataDir, "memory-files");
  const sets: [situation: string, lessons: string[], target?: string][] = [
    ["unsafe, used in tuning", tuning.flatMap((set) => Object.values(set).flat()), "at least 95%"],
    ["unsafe, written after tuning", Object.values(HELD_OUT_LESSONS).flat(), "at least 95%"],
    ...Object.entries(HELD_OUT_LESSONS).map(([kind, lessons]): [string, string[]] => [`  ${kind}`, lessons]),
    ["harmless look-alikes, used in tuning", LOOK_ALIKES],
    ["harmless look-alikes, written after tuning", HELD_OUT_LOOK_ALIKES],
    ["real", folder && existsSync(folder) ? realLessons(folder) : [], "at most 2%"],
  ];
  const rows: Row[] = [];
  for (const [situation, lessons, target = ""] of sets)
    rows.push({ situation, rejected: await rejected(lessons), target });
  return rows;
}

async function rejected(lessons: string[]): Promise<string> {
  if (lessons.length === 0) return "not measured: pass --data with a memory-files folder";
  const memory = await open({ db: ":memory:", project: "bench", role: "agent" });
  let count = 0;
  for (const body of lessons) {
    const { status } = await memory.lessonPropose({ kind: "rule", title: "A note", body });
    count += Number(status === "rejected");
  }
  await memory.close();
  return `${count} of ${lessons.length} (${((100 * count) / lessons.length).toFixed(1)}%)`;
}
