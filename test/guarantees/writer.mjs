// One of several processes that write to a store at once. It prints each write's id once that is acknowledged.
import { once } from "node:events";
import { writeSync } from "node:fs";
import { open } from "../../dist/index.js";

const [db, user_id, total] = process.argv.slice(2);

writeSync(1, "ready\n");
await once(process.stdin, "data");

const memory = await open({ db });
for (let index = 0; index < Number(total); index++) {
  const { memories } = await memory.retain({
    project: "orchard",
    user_id,
    text: `Tree ${index} was pruned.`,
    facts: [{ entity: `tree ${index}`, predicate: "state", value: "pruned" }],
    infer: false,
  });
  writeSync(1, `${memories[0].id}\n`);
}
await memory.close();
