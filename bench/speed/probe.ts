import { median, milliseconds, recallTimes } from "./measure.ts";
import { hardwon } from "./subjects.ts";
import { readWorkload } from "./workload.ts";

// Run as a process of its own on a filled store, so that its memory and its first recall owe nothing to the filling.

export interface Probe {
  /** Milliseconds. */
  first: number;
  p50: number;
  megabytes: number;
}

const [data = "", db = "", user = "", mode] = process.argv.slice(2);
const { queries } = readWorkload(data);
const subject = await hardwon(db, { vectors: mode === "hybrid" });
const first = await milliseconds(() => subject.recall("the first recall", user));
await recallTimes(subject, queries.slice(-150), user);
const p50 = median(await recallTimes(subject, queries.slice(0, 200), user));
await subject.close();
console.log(JSON.stringify({ first, p50, megabytes: process.resourceUsage().maxRSS / 1024 } satisfies Probe));
