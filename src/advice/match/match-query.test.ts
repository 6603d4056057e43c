import { expect, test } from "vitest";
import { matchQuery } from "./match-query.ts";

const xpath = { kind: "playbook", title: "Use a full XPath", symptom: "element can't be located" };

test.each([
  "NoSuchElementException: unable to locate element #buy",
  "Element not found",
  "the checkout test cannot find the button element",
  "TimeoutError: waiting for locator('#buy'): no such element",
  "xpath",
])("a hand-written symptom answers: %s", (query) => {
  expect(matchQuery(xpath, query)).toBeGreaterThan(0);
});

test.each([
  "rotate the database password",
  "Error: file not found",
  "sort each element of the array by price",
  "use a smaller image",
  "",
])("it doesn't answer: %s", (query) => {
  expect(matchQuery(xpath, query)).toBe(0);
});

test("a symptom that quotes an error answers that error, and not its like", () => {
  const lesson = { kind: "playbook", title: "Install the test extras", symptom: "No module named pytest" };
  expect(matchQuery(lesson, "ModuleNotFoundError: No module named 'pytest'")).toBe(1);
  expect(matchQuery(lesson, "ModuleNotFoundError: No module named 'numpy'")).toBe(0);
});

test("the closer symptom ranks higher", () => {
  const other = {
    kind: "playbook",
    title: "Wait for the page",
    symptom: "an element is stale or missing after navigation",
  };
  expect(matchQuery(xpath, "element cannot be located")).toBeGreaterThan(
    matchQuery(other, "element cannot be located"),
  );
});
