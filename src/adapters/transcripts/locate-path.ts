import { realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { HardwonError } from "../../core/errors.ts";
import { fileProblem } from "../unreadable-file.ts";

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
