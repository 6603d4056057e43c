import { fails, type ScriptedStep, works } from "./record-sessions.ts";

export function edit(file_path: string, old_string: string, new_string: string): ScriptedStep {
  return works({ tool: "Edit", input: { file_path, old_string, new_string } });
}

export function lintFailure(file: string, message: string, source: string): ScriptedStep {
  return fails("make lint", `${file}:12:9: ${message}\n\t${source}\n\t^\n1 issues:`);
}

export function unwrapped(name: string): ScriptedStep {
  const message = `error returned from external package is unwrapped: sig: func ${name}.Load() error (wrapcheck)`;
  return lintFailure(`store/${name}.go`, message, "return err");
}

/** A session that meets `unwrapped`, and mends it. */
export function wrapped(name: string): [ScriptedStep, ScriptedStep, ScriptedStep] {
  const fix = edit(`store/${name}.go`, "return err", `return fmt.Errorf("load ${name}: %w", err)`);
  return [unwrapped(name), fix, works("make lint", "0 issues.")];
}

/** The same command behind a pipe, which hides its exit code. */
export function hidden(step: ScriptedStep): ScriptedStep {
  return works(`${Object(step.input).command} 2>&1 | tail -20`, step.output);
}
