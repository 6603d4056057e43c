import { parseArgs } from "node:util";
import { scaleRows } from "./scale-rows.ts";
import { securityRows } from "./security.ts";
import { simulatedRows } from "./simulated-rows.ts";

const { values } = parseArgs({
  options: {
    data: { type: "string" },
    runs: { type: "string", default: "1000" },
    seed: { type: "string", default: "1" },
    scale: { type: "boolean", default: false },
  },
});
const [runs, seed] = [Number(values.runs), Number(values.seed)];
if (!Number.isInteger(runs) || runs < 1 || !Number.isInteger(seed)) {
  console.error("--runs takes a positive whole number, and --seed a whole number.");
  process.exit(2);
}

if (values.scale) {
  console.log("CPU milliseconds a call");
  console.table(await scaleRows());
} else {
  console.log(
    `Decision rules: ${runs} runs a row, seed ${seed}. Baselines: a lifetime average, and a repeated z-test.`,
  );
  console.table(simulatedRows(runs, seed));
  console.log("Security review");
  console.table(await securityRows(values.data));
}
