import { codeOf, HardwonError, messageOf } from "../../core/errors.ts";

/** A file that gives no text. Callers that skip a file and go on take `problem`, which is worded to follow its name. */
export class UnreadableFile extends HardwonError {
  readonly problem: string;

  constructor(code: "invalid_input" | "too_large", path: string, problem: string, options?: ErrorOptions) {
    const hint =
      code === "too_large" ? "Check that it is the right file, or split it." : "Mend it, then try again.";
    super(code, `${path} ${problem}.`, hint, options);
    this.problem = problem;
  }
}

/** What is wrong with a file, worded to follow its name. */
export function fileProblem(error: unknown): string {
  if (error instanceof UnreadableFile) return error.problem;
  const code = codeOf(error);
  if (code === "ENOENT" || code === "ENOTDIR") return "does not exist";
  if (code === "EACCES" || code === "EPERM") return "can't be read: permission denied";
  if (code === "EISDIR") return "is a folder";
  if (code === "ELOOP") return "is a link that leads back to itself";
  if (code?.startsWith("Z_")) return "is gzipped, but damaged or cut off";
  return `can't be read: ${messageOf(error)}`;
}
