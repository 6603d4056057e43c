const MOST_STEPS = 6;
const LONGEST_KEY = 60;

/** A place in a call's input, such as `messages[2].content`, short enough for a message. */
export function fieldAt(path: readonly PropertyKey[]): string {
  const steps = path
    .slice(0, MOST_STEPS)
    .map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step).slice(0, LONGEST_KEY)}`));
  return steps.join("").slice(1) + (path.length > steps.length ? "…" : "") || "The input";
}
