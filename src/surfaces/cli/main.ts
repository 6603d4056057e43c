#!/usr/bin/env node
// Nothing is imported up here, so that an old Node gets a plain sentence and not a syntax error.
const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
const args = process.argv.slice(2);
const command = args.find(
  (arg, index) => !arg.startsWith("-") && !/^--(?:db|tenant)$/.test(`${args[index - 1]}`),
);
const isHook = command === "hook" && !args.includes("--help") && !args.includes("-h");

if (major < 20 || (major === 20 && minor < 12)) {
  console.error(`Hardwon needs Node 20.12 or later, and this is ${process.version}: install a newer Node.`);
  process.exitCode = isHook ? 0 : 1;
} else if (isHook) {
  // A hook runs around every call of an agent's, and has a small bundle of its own.
  const { createRequire } = await import("node:module");
  const lean: typeof import("../hooks/lean/start.ts") = createRequire(import.meta.url)("./hook/start.cjs");
  await lean.startHook(args);
} else {
  const { runProgram } = await import("./program.ts");
  await runProgram(args, command);
}

export {};
