import { json } from "node:stream/consumers";
import { loadSettings } from "../../../adapters/settings/load-settings.ts";
import { messageOf } from "../../../core/errors.ts";
import { type JobReply, type JobRequest, type Jobs, patience } from "../job.ts";
import { openForHook } from "./open-for-hook.ts";

// The process that a hook starts for a question that only the whole of Hardwon can answer. The request comes on stdin,
// and the reply goes to stdout.

/** The hook stops this process well before then, unless the host has killed the hook. */
const LONGEST_LIFE = patience(15);

async function run(request: JobRequest): Promise<Jobs[keyof Jobs]["output"]> {
  if (request.job === "settings") {
    const { policy, exploration_share } = (await loadSettings(request.cwd)).settings;
    return { policy, exploration_share };
  }
  const memory = await openForHook(request.store, request.cwd);
  try {
    return (await memory.call("advise", { ...request.request, cwd: request.cwd })).guidance ?? [];
  } finally {
    await memory.close();
  }
}

setTimeout(() => process.exit(1), LONGEST_LIFE).unref();
const reply: JobReply = await run((await json(process.stdin)) as JobRequest).then(
  (output) => ({ output }),
  (error) => ({ fault: messageOf(error) }),
);
process.stdout.write(JSON.stringify(reply));
