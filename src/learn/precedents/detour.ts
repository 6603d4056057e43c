import { parametersOf, readCall, roleOf } from "../../calls/index.ts";
import { hasPassed, lastFailure, type Move, type Story } from "./follow-failures.ts";

/** A later step has moved on to other work. */
const STEPS_AHEAD = 3;
const SHORTEST_WORD = 4;
const EVERY_CALLS = /^(?:true|false|test|build|lint|check|exec)$/;
/** The share of a failed call's operands that another must have to be after the same thing. */
const ALIKE = 0.5;

/**
 * How a session got on without a call that it never got to work: the next one that passed and was after the same
 * thing, such as `rg total` for a broken search tool, or `gh run view 81` for a check that names run 81.
 */
export function detourIn(story: Story): Move | undefined {
  const { about, key, line } = story.diagnostic;
  // An agent that finds no file looks elsewhere, and where it looked belongs to that day's task.
  if (about !== "call" || key.startsWith("no path ")) return undefined;
  const failed = lastFailure(story);
  const attempts = story.failures.map(operandsOf);
  const ids: string[] = line.match(/\d{6,}/g) ?? [];
  const isAfterTheSame = (move: Move): boolean => {
    const operands = operandsOf(move);
    const isLike = (sought: string[]): boolean =>
      sought.filter((word) => operands.includes(word)).length >= Math.max(1, ALIKE * sought.length);
    return attempts.some(isLike) || ids.some((id) => operands.includes(id));
  };
  return story.between
    .slice(0, STEPS_AHEAD)
    .find((move) => hasPassed(move) && canStandIn(move, failed) && isAfterTheSame(move));
}

/** Looking can stand in for looking, but asking for `--help` does no command's job. An edit is never quoted as one. */
function canStandIn(move: Move, failed: Move): boolean {
  const roles = ({ step }: Move): string[] => readCall(step).map(roleOf);
  const [before, after] = [roles(failed), roles(move)];
  return ![...before, ...after].includes("edits") && before.includes("runs") === after.includes("runs");
}

/** The words that say what a call is about: its arguments or its parameters' values, and of a path the last name. */
function operandsOf({ step, invocations }: Move): string[] {
  const words = invocations.flatMap(({ tool, args }) =>
    tool === "shell"
      ? args.filter((arg) => !arg.startsWith("-"))
      : parametersOf(step.input).flatMap(([name, value]) => (/mode$/.test(name) ? [] : `${value}`)),
  );
  const names = words.map((word) => word.split("/").findLast(Boolean) ?? "");
  return [...new Set(names.filter((name) => name.length >= SHORTEST_WORD && !EVERY_CALLS.test(name)))];
}
