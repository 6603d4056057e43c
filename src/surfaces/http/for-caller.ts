import { describeError, type ErrorReport } from "../describe-error.ts";
import { Refusal, statusOf } from "./refusal.ts";

const TELL_OPERATOR = "Tell whoever runs the server. Its log has the cause.";

const IN_GENERAL: Record<string, Omit<ErrorReport, "code">> = {
  store_corrupt: { message: "The server's store is damaged.", hint: TELL_OPERATOR },
  store_too_new: { message: "The server's store was written by a newer Hardwon.", hint: TELL_OPERATOR },
};
const OTHERWISE = {
  message: "The server could not complete the request.",
  hint: "Try again. Its log has the cause.",
};

/** The cause of such a fault may name the server's files or its database, so only the log gets it. */
export function isServersOwn(error: unknown): boolean {
  return (
    statusOf(error) >= 500 && !(error instanceof Refusal) && describeError(error).code !== "model_failed"
  );
}

/** What a client is told of a failure, on every route. */
export function forCaller(error: unknown): ErrorReport {
  const report = describeError(error);
  return isServersOwn(error) ? { code: report.code, ...(IN_GENERAL[report.code] ?? OTHERWISE) } : report;
}
