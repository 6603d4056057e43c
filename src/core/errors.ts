export type ErrorCode =
  | "invalid_input"
  | "not_found"
  | "forbidden"
  | "conflict"
  | "too_large"
  | "store_corrupt"
  | "store_too_new"
  | "model_failed"
  | "unavailable";

/** Every expected failure. `message` names the cause and `hint` says what to do about it. */
export class HardwonError extends Error {
  override readonly name = "HardwonError";
  readonly code: ErrorCode;
  readonly hint: string;

  constructor(code: ErrorCode, message: string, hint: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
    this.hint = hint;
  }

  toJSON(): { code: ErrorCode; message: string; hint: string } {
    return { code: this.code, message: this.message, hint: this.hint };
  }
}

/** Says that a fallback was taken or something was left out. `code` is stable and snake_case. */
export interface Warning {
  code: string;
  message: string;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` that Node and the database drivers put on their errors, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null | undefined)?.code;
  return typeof code === "string" ? code : undefined;
}

/** Whether the caller can mend it by changing what was passed. */
export function isBadInput(error: unknown): error is HardwonError {
  return error instanceof HardwonError && (error.code === "invalid_input" || error.code === "too_large");
}

export interface Excess {
  field: string;
  limit: number;
  /** What the limit counts, such as "characters". */
  unit: string;
  size: number;
  /** Counting stopped at `size`, and there may be more. */
  partial?: boolean;
}

export function tooLarge(
  { field, limit, unit, size, partial }: Excess,
  hint = "Leave out what isn't worth remembering, or split it over several calls.",
): HardwonError {
  const [most, given] = [limit, size].map((amount) => amount.toLocaleString("en-US"));
  const message = `${field} goes past the limit of ${most} ${unit}, with ${partial ? "at least " : ""}${given}.`;
  return new HardwonError("too_large", message, hint);
}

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
