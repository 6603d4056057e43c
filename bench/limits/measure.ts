import { HardwonError, open } from "../../src/index.ts";
import type { Workload } from "./workload.ts";

export interface Scaling {
  /** CPU milliseconds for the input, and for ten times the input. */
  small: number;
  large: number;
  ratio: number;
  /** The error's code, if the larger input was refused. */
  refused?: string | undefined;
}

/** Ten is linear and a hundred quadratic. Sorting, indexes and the garbage collector add a little to ten. */
const WORST_RATIO = 20;
/** Below this, a ratio says more about the clock than about the work. */
const NOTICEABLE_MS = 50;
const RETRIES = 2;

export function isSuperlinear({ ratio, large }: Scaling): boolean {
  return ratio > WORST_RATIO && large > NOTICEABLE_MS;
}

/** A result that looks superlinear is measured again, since one pause of the garbage collector can cause it. */
export async function measureScaling<Input>(
  workload: Workload<Input>,
  inputOf: (size: number) => Input,
  size: number,
): Promise<Scaling> {
  for (let retries = 0; ; retries++) {
    const { milliseconds: small } = await time(workload, inputOf(size));
    const { milliseconds: large, refused } = await time(workload, inputOf(size * 10));
    const scaling = { small, large, ratio: large / small, refused };
    if (!isSuperlinear(scaling) || retries === RETRIES || large > 1000) return scaling;
  }
}

async function time<Input>(
  workload: Workload<Input>,
  input: Input,
): Promise<{ milliseconds: number; refused: string | undefined }> {
  const memory = await open({ db: ":memory:", project: "shop" });
  const work = await workload(memory, input);
  const before = process.cpuUsage();
  const refused = await work().then(() => undefined, codeOfRefusal);
  const { user, system } = process.cpuUsage(before);
  await memory.close();
  return { milliseconds: (user + system) / 1000, refused };
}

function codeOfRefusal(error: unknown): string {
  if (error instanceof HardwonError) return error.code;
  throw error;
}
