// A plain tool-calling loop with memory: node examples/tool-loop.mjs
// The model is scripted, so that this runs with no key. Put your own API call in its place.
import { open } from "hardwon";

const memory = await open({ db: ":memory:", project: "shop" });
const { id } = await memory.playbookSave({
  title: "Sync the registry before migrating",
  symptom: "schema registry rejected the migration",
  steps: ["Run `make sync`", "Run `make migrate` again"],
  preconditions: { must: ["project = shop"], must_not: [], typical_env: {} },
});
await memory.lessonApprove({ id });

let synced = false;
function pretendShell({ command }) {
  synced ||= command === "make sync";
  return synced
    ? { exit_code: 0, stdout: "ok" }
    : { exit_code: 1, stderr: "schema registry rejected the migration" };
}

const script = ["make migrate", "make sync", "make migrate"].map((command) => ({
  name: "shell",
  input: { command },
}));
const askModel = async (_messages, _tools) => script.shift();

const session = memory.session();
const shell = {
  name: "shell",
  description: "Run a command.",
  parameters: { type: "object", properties: { command: { type: "string" } }, required: ["command"] },
  execute: session.wrapTool("shell", pretendShell),
};
const tools = [shell, ...session.tools()];
const task = "Update the database";
const messages = [
  { role: "system", content: await session.brief(task) },
  { role: "user", content: task },
];

for (let call = await askModel(messages, tools); call; call = await askModel(messages, tools)) {
  const output = await tools.find(({ name }) => name === call.name).execute(call.input);
  messages.push({ role: "assistant", call }, { role: "tool", content: JSON.stringify(output) });
  console.log(`$ ${call.input.command}\n${output.advice ?? output.stdout}`);
}

console.log(`The playbook's success rate: ${(await memory.lessonGet({ id })).success_rate}`);
await memory.close();
