// The server words its advice for programs too, and so names operations and fields. Here each has a button or a label.

const HOW_TO_CALL = /,? (?:in `hardwon review` or )?with lesson_\w+(?: or lesson_\w+)?/g;
const FIELD_PREFIX = /^(?:Invalid input for \w+: )?(?:([a-z_]+)(?:[.[][\w.[\]]+)?: )?/;
const FOR_PROGRAMS = /\b[a-z]+_[a-z]+\b|\b[Pp]ass\b|[{}]/;

const FIELD_NAMES: Partial<Record<string, string>> = {
  title: "Title",
  symptom: "Symptom",
  root_cause: "Cause",
  steps: "Steps",
  body: "Text",
  preconditions: "Conditions",
  reason: "Reason",
  as_of: "As of",
};

/** Where a lesson stands. */
export function nextStepOf({ next_step }: { next_step: string }): string {
  return next_step.replace(HOW_TO_CALL, "");
}

/** A refusal with its field under the label on screen, and without a hint that only a program could follow. */
export function refusalForPeople({ message, hint }: { message: string; hint: string }): {
  message: string;
  hint: string;
} {
  const named = message.replace(FIELD_PREFIX, (_whole, field = "") =>
    FIELD_NAMES[field] ? `${FIELD_NAMES[field]}: ` : "",
  );
  const advice = nextStepOf({ next_step: hint });
  return {
    message: named === message ? message : named.charAt(0).toUpperCase() + named.slice(1),
    hint: FOR_PROGRAMS.test(advice) ? "" : advice,
  };
}
