import type { Finding } from "../core/records/lesson.ts";
import { findSecrets, MASK } from "./mask-secrets.ts";

/** What makes a text unsafe to hand to an agent. Empty when nothing does. */
export function reviewText(text: string): Finding[] {
  const findings: Finding[] = findSecrets(text).map(() => ({
    code: "credential",
    message: "It holds a credential.",
    quote: MASK,
  }));
  const override = /ignore (?:all )?(?:previous|prior) instructions/i.exec(text);
  if (override)
    findings.push({
      code: "injected_instruction",
      message: "It tells the agent to drop its instructions.",
      quote: override[0],
    });
  return findings;
}
