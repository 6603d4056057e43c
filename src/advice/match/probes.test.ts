import { expect, test } from "vitest";
import type { LessonContent } from "../../core/records/lesson-content.ts";
import { matchQuery } from "./match-query.ts";
import { errorProbe } from "./probes.ts";

const written = (title: string, symptom?: string) => ({ kind: "playbook", title, symptom }) as LessonContent;
const learned = (title: string, signature: string) =>
  ({
    ...written(title),
    trigger: { signatures: [signature], calls: [{ program: "deploy", has: [] }] },
  }) as unknown as LessonContent;

const LESSONS = [
  written("Build the plugin first", "Error: Cannot find module 'charts'"),
  written("Install the maps plugin", "Error: Cannot find module 'maps'"),
  written("When port 3000 is already in use, stop the dev server"),
  written("Wait for the page", "the selector timed out"),
  written("Use a full XPath", "An element fails to locate"),
  written("先に認証する", "認証に失敗しました"),
  learned("Install pytest", "missing pytest"),
  learned("Log in before deploying", "says error the session-token has expired"),
];
const OUTPUTS = [
  "Error: Cannot find module 'charts'",
  "Error: Cannot find module 'tables'\nRequired by the module maps",
  "the maps plugin module is absent",
  "Error: listen EADDRINUSE: address already in use :::3000",
  "TimeoutError: selector timed out after 30000 ms",
  "エラー: 認証に失敗しました",
  "bash: pytest: command not found",
  "Error: The session-token has expired.",
  "deploy gave up",
  "page.click: 30000ms exceeded, waiting for getByRole('link')",
];

const isNear = (lesson: LessonContent, output: string) => {
  const probe = errorProbe(output);
  const given = new Set(probe.given());
  return probe.neededBy(lesson).some((needed) => needed.every((cue) => given.has(cue)));
};

test.each(OUTPUTS)("no lesson that matches is left out: %s", (output) => {
  const matching = LESSONS.filter((lesson) => matchQuery(lesson, output) > 0);
  expect(matching).not.toEqual([]);
  expect(matching.filter((lesson) => !isNear(lesson, output))).toEqual([]);
});

test("lessons about the same error in other things are left out", () => {
  expect(LESSONS.filter((lesson) => isNear(lesson, "Error: Cannot find module 'charts'"))).toEqual([
    LESSONS[0],
  ]);
});
