import { expect, it } from "vitest";
import { applyStrategies } from "./apply-strategies.ts";
import { plainData } from "./parameters.ts";
import { readTask } from "./read-task.ts";

const [STALE, FRESH] = ["purplemonkey", "quietwalrus"];

function formWith(password: string) {
  const form = new FormData();
  form.set("password", password);
  return form;
}

it.each<[string, (key: string) => unknown]>([
  ["url.api_key", (key) => ({ url: `/v1/x?q=a+b&api_key=${key}#top` })],
  ["url.key", (key) => ({ url: new URL(`https://api.test/x?key=${key}`) })],
  ["sig", (key) => `https://api.test/x?sv=1&sig=${key}`],
  ["dsn.password", (key) => ({ dsn: `postgres://app:${key}@db.test/x` })],
  ["url.token", (key) => new Request(`https://api.test/?token=${key}`, { method: "POST", body: "a" })],
  ["headers.authorization", (key) => new Request("https://api.test/", { headers: { authorization: key } })],
  ["headers.0.1", (key) => ({ headers: [["Authorization", key]] })],
  ["headers.0.value", (value) => ({ headers: [{ key: "X-Api-Key", value }] })],
  ["args.2", (key) => ({ args: ["deploy", "--token", key] })],
  ["form.password", (key) => ({ form: formWith(key) })],
  ["private_key", (key) => ({ private_key: Buffer.from(key) })],
  ["apiKey", (apiKey) => ({ apiKey, max_tokens: 100, issue_key: "A-1", key: "a.txt" })],
])("hides and replaces the credential %s", async (param, taskWith) => {
  const { view, credentials, hidden } = readTask(taskWith(STALE), {});
  expect(credentials).toEqual([param]);
  expect(hidden).toContain(STALE);
  expect(JSON.stringify(view)).not.toContain(STALE);

  const lesson = { strategy: { name: "replace_param", param } };
  const { task } = await applyStrategies(taskWith(STALE), [lesson as never], { refresh: () => FRESH });
  expect(plainData(task)).toEqual(plainData(taskWith(FRESH)));
});

it("takes no name of a thing for a credential", () => {
  expect(readTask({ issue_key: "A-1", key: "reports/a.txt" }, {}).credentials).toEqual([]);
});

class Job {
  #id: number;
  constructor(id: number) {
    this.#id = id;
  }
  get id() {
    return this.#id;
  }
}

const targetOf = (task: unknown) => readTask(task, {}).view.target;

it.each<[string, (n: number) => unknown]>([
  ["requests", (n) => new Request(`https://h${n}.test/`)],
  ["private fields", (n) => new Job(n)],
  ["patterns", (n) => ({ pattern: new RegExp(`a${n}`) })],
  ["files", (n) => ({ file: new File(["a"], `f${n}`) })],
  ["days", (n) => ({ day: new Date(Date.UTC(2026, 0, n)) })],
  ["hashes as keys", (n) => ({ bucket: "b", key: `9f8b7c6d5e4f3a2b1c0d9e8f7a6b5c4${n}` })],
  ["pull requests", (n) => ({ pull_request_id: n })],
  ["queries", (n) => ({ url: `/x?page=${n}&token=abc` })],
  ["counts of tokens", (n) => ({ max_tokens: n })],
])("tells %s apart", (_, taskOf) => {
  expect(targetOf(taskOf(1))).toBe(targetOf(taskOf(1)));
  expect(targetOf(taskOf(1))).toBe(targetOf(plainData(taskOf(1))));
  expect(targetOf(taskOf(1))).not.toBe(targetOf(taskOf(2)));
});

it("sees through a URL's secret and volatile fields", () => {
  expect(targetOf({ url: "/x?token=a&nonce=1" })).toBe(targetOf({ url: "/x?token=b&nonce=2" }));
});
