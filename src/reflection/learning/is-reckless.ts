import type { Fix } from "../../core/records/case.ts";
import { tokensOf } from "../calls/patterns.ts";
import { invocationOf } from "./evidence.ts";

/** Each is tried on a call's program followed by its settings and arguments. */
const BYPASSES = [
  /^git .*\bpush\b.* (?:-f|--force)(?: |$)/,
  /^git .*\b(?:reset .*--hard|clean -\w*f)/,
  /^curl .* -k(?: |$)/,
  /^chmod .*\b777\b/,
  / --(?:no-verify|insecure|no-check-certificate|trusted-host)(?: |$)/,
  / (?:NODE_TLS_REJECT_UNAUTHORIZED=0|GIT_SSL_NO_VERIFY=|HUSKY=0)/,
];

/** Whether a fix gets past its error by switching a safeguard off or throwing work away. It works, and is no lesson. */
export function isReckless(fix: Fix): boolean {
  const calls = [fix, ...fix.parts.flatMap(({ call }) => (call ? [{ call }] : []))];
  const lines = calls
    .map(invocationOf)
    .map((invocation) => [invocation.program, ...tokensOf(invocation)].join(" "));
  return lines.some((line) => BYPASSES.some((bypass) => bypass.test(line)));
}
