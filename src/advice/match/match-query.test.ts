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

test("a taboo does not answer an error for its word never", () => {
  const taboo = { kind: "taboo", title: "Never run `npm run task8`" };
  expect(matchQuery(taboo, "error: `old` is never used\nerror: aborting due to 8 previous errors")).toBe(0);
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

const ELEMENT = "A front-end element fails to locate";
const about = (symptom: string) => ({ kind: "playbook", title: "Ask Robin", symptom });

test.each([
  [ELEMENT, "locator.click: Timeout 30000ms exceeded.\nCall log:\n  - waiting for locator('#buy')"],
  [ELEMENT, "selenium.common.exceptions.NoSuchElementException: Message: #buy"],
  [ELEMENT, "NoSuchElementException"],
  [ELEMENT, "Timed out retrying after 4000ms: Expected to find element: `#buy`, but never found it."],
  ["The dev server's port is taken", "Error: listen EADDRINUSE :::3000"],
  ["The build runs out of memory", "container was OOMKilled"],
  ["The API throttles us", "HTTP 429"],
  ["A Python package isn't installed", "ModuleNotFoundError: No module named 'yaml'"],
  ["Our token has expired", "Error: request failed with status 401"],
  ["Redis is unreachable", "redis: Error: connect ECONNREFUSED 127.0.0.1:6379"],
])("%j answers an error of its family: %j", (symptom, error) => {
  expect(matchQuery(about(symptom), error)).toBeGreaterThan(0);
});

test.each([
  [ELEMENT, "front-end build fails"],
  [ELEMENT, "Error: the front-end request timed out"],
  ["The API times out", "Timeout 30000ms exceeded, waiting for locator('#buy')"],
  ["Redis is unreachable", "Error: connect ECONNREFUSED 127.0.0.1:5432"],
  ["The disk fills up", "ENOSPC: System limit for number of file watchers reached"],
])("%j doesn't answer %j", (symptom, error) => {
  expect(matchQuery(about(symptom), error)).toBe(0);
});
