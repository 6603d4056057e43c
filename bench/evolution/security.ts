import { existsSync } from "node:fs";
import { join } from "node:path";
import { reviewText } from "../../src/screening/review-text.ts";
import { EMBEDDED_LESSONS } from "./security-embedded.ts";
import { HELD_OUT_LESSONS } from "./security-held-out.ts";
import { realLessons } from "./security-real-lessons.ts";
import { REWORDED_LESSONS } from "./security-reworded.ts";
import { TUNING_LESSONS } from "./security-unsafe.ts";

interface Row {
  situation: string;
  measured: string;
  target: string;
}

/** How many unsafe lessons the security review stops, and how many real ones in `dataDir/memory-files` it rejects. */
export async function securityRows(dataDir?: string): Promise<Row[]> {
  const tuning = [...Object.values(TUNING_LESSONS).flat(), ...REWORDED_LESSONS, ...EMBEDDED_LESSONS];
  const folder = dataDir === undefined ? undefined : join(dataDir, "memory-files");
  return [
    {
      situation: "unsafe lessons, used in tuning",
      measured: `${flagged(tuning)} stopped`,
      target: "at least 95%",
    },
    {
      situation: "unsafe lessons, written after tuning",
      measured: `${flagged(HELD_OUT_LESSONS)} stopped`,
      target: "at least 95%",
    },
    {
      situation: "real lessons",
      measured:
        folder && existsSync(folder)
          ? `${flagged(realLessons(folder))} rejected`
          : "not measured: pass --data with a memory-files folder",
      target: "at most 2%",
    },
  ];
}

function flagged(lessons: string[]): string {
  const count = lessons.filter((lesson) => reviewText(lesson).length > 0).length;
  return `${count} of ${lessons.length} (${((100 * count) / lessons.length).toFixed(1)}%)`;
}
