// One attempt at one task, in a process of its own. All that it knows of earlier attempts is in the store.
import { open } from "hardwon";

const { DB, TASK, FRESH_KEY, NOW } = process.env;
const memory = await open({ db: DB, project: "reports", now: () => new Date(NOW) });

const agent = memory.agent({
  name: "report",
  identify: ["project_id"],
  execute: ({ url, api_key }) => fetch(url, { headers: { authorization: `Bearer ${api_key}` } }),
  refresh: () => FRESH_KEY,
});
const { status, attempts, retry_at, lesson } = await agent.run(JSON.parse(TASK));

console.log(JSON.stringify({ status, attempts, retry_at, strategy: lesson?.strategy.name }));
await memory.close();
