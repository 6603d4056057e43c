import { createRequire } from "node:module";
import { join } from "node:path";
import type * as Onnx from "onnxruntime-web";
import { codeOf, HardwonError } from "../../../core/errors.ts";
import { userFolders } from "../../files/user-folders.ts";

/** The native one is several times faster. Neither is installed with Hardwon: each is larger than all the rest. */
const RUNTIMES = ["onnxruntime-node", "onnxruntime-web"];

/** A place that serves every copy of Hardwon, however it was installed, and outlasts an upgrade. */
const runtimeFolder = (): string => join(userFolders().data, "runtime");

/** The path of a runtime that is installed beside Hardwon or in the user's data folder. */
export function installedRuntime(): string | undefined {
  for (const name of RUNTIMES) {
    for (const from of [import.meta.url, join(runtimeFolder(), "package.json")]) {
      try {
        return createRequire(from).resolve(name);
      } catch (error) {
        if (codeOf(error) !== "MODULE_NOT_FOUND") throw error;
      }
    }
  }
  return undefined;
}

export function loadRuntime(): typeof Onnx {
  const path = installedRuntime();
  if (!path) throw missingRuntime();
  return createRequire(import.meta.url)(path);
}

export function missingRuntime(): HardwonError {
  return new HardwonError(
    "unavailable",
    `A local model needs a runtime. Install it once: \`npm install onnxruntime-web --prefix "${runtimeFolder()}"\`.`,
    "In a program of your own, `npm install onnxruntime-web` will do.",
  );
}
