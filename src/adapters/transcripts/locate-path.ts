import { realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { codeOf, HardwonError, messageOf } from "../../core/errors.ts";

/** The real path of what the caller named in `field`. A leading `~` is the home folder, as in a shell. */
export async function locatePath(field: string, path: string): Promise<string> {
  try {
    return await realpath(path.replace(/^~(?=$|[\\/])/, () => homedir()));
  } catch (error) {
    throw new HardwonError(
      "invalid_input",
      `${field}: ${path} ${fileProblem(error)}.`,
      "Check the path. Nothing was imported.",
      { cause: error },
    );
  }
}

/** What is wrong with a file, worded to follow its name. */
export function fileProblem(error: unknown): string {
  const code = codeOf(error);
  if (code === "ENOENT" || code === "ENOTDIR") return "does not exist";
  if (code === "EACCES" || code === "EPERM") return "can't be read: permission denied";
  if (code === "EISDIR") return "is a folder";
  if (code === "ELOOP") return "is a link that leads back to itself";
  return `can't be read: ${messageOf(error)}`;
}
