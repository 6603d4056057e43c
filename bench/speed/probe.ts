import { median, milliseconds, recallTimes } from "./measure.ts";
import { hardwon } from "./subjects.ts";
import { readWorkload } from "./workload.ts";

// Run as a process of its own on a filled store, so that its memory and its first recall owe nothing to the filling.

export interface Probe {
  /** Milliseconds, without and with vectors. */
  first: [number, number];
  p50: [number, number];
  megabytes: number;
}

const [data = "", db = "", user = ""] = process.argv.slice(2);
const { queries } = readWorkload(data);
const probe: Probe = { first: [0, 0], p50: [0, 0], megabytes: 0 };

for (const [index, vectors] of [false, true].entries()) {
  const subject = await hardwon(db, { vectors });
  probe.first[index] = await milliseconds(() => subject.recall("the first recall", user));
  await recallTimes(subject, queries.slice(-50), user);
  probe.p50[index] = median(await recallTimes(subject, queries.slice(0, 200), user));
  await subject.close();
}
probe.megabytes = process.resourceUsage().maxRSS / 1024;
console.log(JSON.stringify(probe));
