import { HardwonError, messageOf } from "../core/errors.ts";

export interface ErrorReport {
  code: string;
  message: string;
  hint: string;
}

/** What a surface tells its caller about a failure, expected or not. */
export function describeError(error: unknown): ErrorReport {
  if (error instanceof HardwonError) return error.toJSON();
  return {
    code: "internal",
    message: messageOf(error),
    hint: "This is a fault in Hardwon. Set HARDWON_DEBUG=1 to see where it happened, and please report it.",
  };
}
