// npm run bench:limits [-- --only PATTERN --scale N --all]: CPU time for an input, and for ten times that input.
// It exits with 1 if any cost grows much faster than its input.
import { parseArgs } from "node:util";
import { LIST_WORKLOADS } from "./list-workloads.ts";
import { isSuperlinear, measureScaling, type Scaling } from "./measure.ts";
import { SHAPES } from "./shapes.ts";
import { TEXT_WORKLOADS } from "./text-workloads.ts";

const { values } = parseArgs({
  options: {
    only: { type: "string", default: "" },
    scale: { type: "string", default: "1" },
    all: { type: "boolean", default: false },
  },
});
const wanted = new RegExp(values.only, "i");
const scale = Number(values.scale);
const characters = 10_000 * scale;

function print(name: string, size: number, scaling: Scaling): void {
  const { small, large, ratio, refused } = scaling;
  const note = isSuperlinear(scaling) ? " SUPERLINEAR" : refused ? ` (${refused})` : "";
  console.log(
    `| ${name} | ${size} | ${small.toFixed(0)} | ${large.toFixed(0)} | ${ratio.toFixed(1)}${note} |`,
  );
  if (isSuperlinear(scaling)) process.exitCode = 1;
}

console.log("| Input | n | ms at n | ms at 10n | Ratio |\n|---|--:|--:|--:|--:|");

for (const [operation, workload] of Object.entries(TEXT_WORKLOADS)) {
  const rows: { name: string; scaling: Scaling }[] = [];
  for (const [shape, textOf] of Object.entries(SHAPES)) {
    const name = `${operation} (${shape})`;
    if (!wanted.test(name)) continue;
    // The first call pays for loading and compiling.
    if (rows.length === 0) await measureScaling(workload, textOf, 100);
    const scaling = await measureScaling(workload, textOf, characters);
    rows.push({ name, scaling });
    if (values.all || isSuperlinear(scaling)) print(name, characters, scaling);
  }
  const [dearest] = rows.sort((a, b) => b.scaling.large - a.scaling.large);
  if (dearest && !values.all && !isSuperlinear(dearest.scaling))
    print(dearest.name, characters, dearest.scaling);
}

for (const [name, { items, workload }] of Object.entries(LIST_WORKLOADS)) {
  if (!wanted.test(name)) continue;
  const size = Math.ceil(items * scale);
  await measureScaling(workload, Number, Math.ceil(size / 20));
  print(name, size, await measureScaling(workload, Number, size));
}
