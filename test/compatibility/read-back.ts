import type { Hardwon } from "../../src/index.ts";

/** When the fixture stores are written and read, so that nothing in them has aged. */
export const FIXTURE_TIME = new Date("2026-12-01T12:00:00Z");

/** What a user can get back out of a fixture store. Nothing here writes. */
export async function readBack(memory: Hardwon): Promise<Record<string, unknown>> {
  const { lessons } = await memory.lessonList();
  const found = await memory.recall({ query: "api port", project: "shop" });
  return {
    memories: (await memory.memoryList({ limit: 1000 })).memories,
    found: found.results.map(({ id }) => id).slice(0, 2),
    lessons: await Promise.all(
      lessons.map(async ({ id }) => {
        const { versions, exposures } = await memory.lessonHistory({ id });
        // Advice on what to do next is worded by the release that reads.
        return { versions: versions.map(({ next_step, ...stored }) => stored), exposures };
      }),
    ),
    summary: (await memory.summaryGet({ session_id: "planning", project: "shop" })).summary,
    history: (await memory.codeArchaeology({ file: "src/cart.ts", project: "shop" })).chain,
    audit: await memory.auditLog(),
  };
}
