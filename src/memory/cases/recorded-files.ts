import { familyOf } from "../../conditions/index.ts";
import type { Failure, Situated } from "../../core/records/case.ts";
import type { Environment } from "../../core/records/environment.ts";
import { invocationOf } from "./evidence.ts";

/** Each makes the file or folder that it names last. */
const MAKERS = /^(?:cp|mv|ln|mkdir|touch|venv|virtualenv)$/;

/** A folder is looked at once its run is over, so it shows what the fix made. That was not there when the call failed. */
export function beforeTheFix({ environment, fix }: Situated<Failure>): Environment {
  const made = (fix?.parts ?? []).flatMap(({ file, call }) => {
    const step = call && invocationOf({ call });
    return file ?? (step && MAKERS.test(step.program) ? step.args.slice(-1) : []);
  });
  return Object.fromEntries(
    Object.entries(environment).filter(([key]) => !made.some((name) => key === `file.${name}`)),
  );
}

/** A run whose folder was looked at lists the files that were there, so those among `keys` that it leaves out were not. */
export function lackingUnlisted(environment: Environment, keys: readonly string[]): Environment {
  if (!Object.keys(environment).some(isFile)) return environment;
  return { ...Object.fromEntries(keys.filter(isFile).map((key) => [key, null])), ...environment };
}

function isFile(key: string): boolean {
  return familyOf(key) === "file";
}
