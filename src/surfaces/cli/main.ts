#!/usr/bin/env node
// Nothing is imported up here, so that an old Node gets a plain sentence and not a syntax error.
const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);

if (major < 20 || (major === 20 && minor < 12)) {
  console.error(`Hardwon needs Node 20.12 or later, and this is ${process.version}: install a newer Node.`);
  process.exitCode = 1;
} else {
  const { runProgram } = await import("./program.ts");
  await runProgram(process.argv.slice(2));
}

export {};
