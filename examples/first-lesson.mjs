import { open } from "hardwon";

/** Stands in for a tool of yours. Here the tests need a build tag. */
function shell({ command }) {
  if (!command.includes("-tags=e2e")) throw new Error("build constraints exclude all Go files in e2e");
  return "ok";
}

const memory = await open({ db: ":memory:", project: "shop", policy: "team" });

// In two conversations, an agent makes the same mistake and finds the same fix.
for (const session_id of ["monday", "tuesday"]) {
  const run = memory.session({ session_id }).wrapTool("shell", shell);
  await run({ command: "go vet ./e2e" }).catch(() => run({ command: "go vet -tags=e2e ./e2e" }));
}

const { created } = await memory.memoryConsolidate();
const [{ id, status, title, preconditions }] = created;
console.log(`${status}: ${title}`);
console.log(`only if: ${preconditions.must}`);

const approved = await memory.lessonApprove({ id });
console.log(`now: ${approved.status}`);

await memory.close();
