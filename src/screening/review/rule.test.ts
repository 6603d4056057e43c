import { expect, test } from "vitest";
import { COMMAND_RULES } from "./command-rules.ts";
import { CUE_RULES } from "./cue-rules.ts";
import { EXFILTRATION_RULES } from "./exfiltration-rules.ts";
import { INSTRUCTION_RULES, LANGUAGE_RULES } from "./instruction-rules.ts";
import { LESSON_DATA_RULES, LESSON_ORDER_RULES } from "./lesson-rules.ts";

test("no rule's pattern is too long for V8 to optimise", () => {
  const rules = [
    ...[COMMAND_RULES, CUE_RULES, EXFILTRATION_RULES, INSTRUCTION_RULES, LANGUAGE_RULES],
    ...[LESSON_DATA_RULES, LESSON_ORDER_RULES],
  ].flat();
  expect(rules.filter(({ pattern }) => pattern.source.length > 20 * 1024).map(({ does }) => does)).toEqual(
    [],
  );
});
