import type { Subject } from "./subjects.ts";
import type { Workload } from "./workload.ts";

const FILLING_BATCH = 500;

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

export async function milliseconds(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The time of each recall. Finding next to nothing is an error, since that would be quick and mean nothing. */
export async function recallTimes(subject: Subject, queries: string[], user: string): Promise<number[]> {
  const times: number[] = [];
  let results = 0;
  for (const query of queries) {
    const start = performance.now();
    results += await subject.recall(query, user);
    times.push(performance.now() - start);
  }
  if (results < queries.length) throw new Error(`${queries.length} queries found only ${results} results.`);
  return times;
}

/** Memories a second, `batch` to a call. */
export async function writeRate(subject: Subject, texts: string[], batch: number): Promise<number> {
  const elapsed = await milliseconds(async () => {
    for (let start = 0; start < texts.length; start += batch)
      await subject.write(texts.slice(start, start + batch), "large");
  });
  return (1000 * texts.length) / elapsed;
}

/** Writes the workload's texts from `start` up to `end`. With `sharing`, a small user gets a few between them. */
export async function fill(
  subject: Subject,
  workload: Workload,
  start: number,
  end: number,
  sharing = 0,
): Promise<void> {
  for (let done = start; done < end; done += FILLING_BATCH) {
    await subject.write(workload.texts(done, Math.min(FILLING_BATCH, end - done)), "large");
    if (sharing > 0) await subject.write(workload.texts((done / FILLING_BATCH) * sharing, sharing), "small");
  }
}
