import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { readTranscripts } from "../../src/adapters/transcripts/read-transcripts.ts";
import { digest } from "../../src/core/digest.ts";
import { count, excerpt } from "../../src/core/wording.ts";
import { open } from "../../src/index.ts";
import { PLANTED } from "./planted-notes.ts";

const RECAP = /<hardwon-data from="the last session[\s\S]*?<\/hardwon-data>/;

/**
 * Replays a folder of one project's transcripts in name order. Each session's prompts are put to `advise` before it
 * is imported, and a briefing is asked for after. Real histories hold few notes, so unrelated ones are planted first.
 * Prints the counts, and `shown` recaps and answered prompts to read.
 */
export async function replayContinuity(folder: string, shown: number, seed: string): Promise<void> {
  const project = basename(folder);
  const memory = await open({ db: ":memory:" });
  const asking = { project, session_id: "next", dry_run: true };
  const files = readdirSync(folder).sort();
  const recaps = new Map<string, string>();
  const answers = new Map<string, string>();
  let [prompts, found, briefing] = [0, 0, ""];
  try {
    for (const [content] of PLANTED) await memory.retain({ project, messages: [{ role: "user", content }] });
    for (const file of files) {
      const path = join(folder, file);
      for (const [index, prompt] of (await promptsIn(path)).entries()) {
        const { text, items } = await memory.advise({ ...asking, moment: "prompt", prompt });
        prompts++;
        if (items.some(({ kind }) => kind === "memory"))
          answers.set(`${file} #${index + 1}`, `> ${excerpt(prompt, 300)}\n${text}`);
      }
      await memory.transcriptImport({ paths: [path], project });
      await memory.memoryConsolidate({});
      briefing = (await memory.advise({ ...asking, moment: "start" })).text;
      const [recap] = RECAP.exec(briefing) ?? [];
      if (recap && ![...recaps.values()].includes(recap)) recaps.set(file, recap);
    }
    for (const [note, prompt] of PLANTED)
      if ((await memory.advise({ ...asking, moment: "prompt", prompt })).text.includes(note)) found++;
  } finally {
    await memory.close();
  }

  for (const texts of [recaps, answers]) {
    const drawn = [...texts].sort(([a], [b]) => digest([seed, a]).localeCompare(digest([seed, b])));
    for (const [place, text] of drawn.slice(0, shown)) console.log(`== ${place}\n${text}\n`);
  }
  console.log(`== The last briefing\n${briefing}\n`);
  console.log(`${project}: ${count(files.length, "session")}, ${count(recaps.size, "recap")}`);
  console.log(`${answers.size} of ${count(prompts, "prompt")} brought a note`);
  console.log(`${found} of ${PLANTED.length} planted notes came with their own prompt`);
}

async function promptsIn(path: string): Promise<string[]> {
  const prompts = new Set<string>();
  for await (const reading of readTranscripts([path])) {
    for (const event of "run" in reading && !reading.run.thread ? reading.run.events : [])
      if (event.type === "message" && event.role === "user") prompts.add(event.text);
  }
  return [...prompts];
}
