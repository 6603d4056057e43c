#!/usr/bin/env node
import { startHook } from "../hooks/lean/start.ts";

// The `hardwon` command. It is built as CommonJS, since Node's loader of modules takes as long to start as a hook takes
// to answer. All but a plain hook on a current Node is left to main.ts.

const args = process.argv.slice(2);
const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
const isCurrent = major > 20 || (major === 20 && minor >= 12);

if (args[0] === "hook" && isCurrent && !args.includes("--help") && !args.includes("-h")) void startHook(args);
else void import(new URL("../cli.js", import.meta.url).href);
