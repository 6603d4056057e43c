import { parseArgs } from "node:util";
import { describeSummary } from "../../src/reflection/summaries/describe-summary.ts";
import { measureSummaries, summaryRows } from "./summaries.ts";

const { data, folder, show } = parseArgs({
  options: { data: { type: "string" }, folder: { type: "string" }, show: { type: "string", default: "0" } },
}).values;
if (data === undefined) throw new Error("Give --data, the folder that holds claude-stream.");

const measured = await measureSummaries(data, folder);
const wanted = Math.min(Number(show), measured.length);
for (let index = 0; index < wanted; index++) {
  const one = measured[Math.floor((index * measured.length) / wanted)];
  if (one)
    console.log(`== ${one.session_id}, ${one.session_size} characters\n${describeSummary(one.summary)}\n`);
}
console.table(summaryRows(measured));
