import fc from "fast-check";
import { expect, test } from "vitest";
import { followsAdvice, matchCall } from "./match-call.ts";

const shell = (command) => ({ tool: "shell", input: { command } });

test.each([
  [
    "run `make fw` only with `BOARD=rev2`",
    ["make fw", "cd fw && make -j4 fw", "BOARD=rev1 make fw"],
    ["make docs", "BOARD=rev2 make fw", "make fw BOARD=rev2", "echo make fw"],
  ],
  ["run make fw only with BOARD=rev2", ["make fw"], ["make docs", "make fw BOARD=rev2"]],
  [
    "Never run `git push --force`; use `git push --force-with-lease`.",
    ["git push origin main --force"],
    ["git push", "git push --force-with-lease"],
  ],
  ["Use pnpm here, never npm", ["npm install", "npm test"], ["pnpm install", "cat npm-debug.log"]],
  ["Use `uv run pytest` instead of `pytest`", ["pytest -x"], ["uv run pytest -x"]],
  ["Don't run `npm install` without `--ignore-scripts`", ["npm i"], ["npm install --ignore-scripts"]],
  ["Don't use `--no-verify` with `git commit`", ["git commit --no-verify -m x"], ["git commit -m x"]],
  ["`terraform destroy` is forbidden", ["terraform destroy -auto-approve"], ["terraform plan"]],
  ["Run `npm run build` before `npm test`", ["npm test"], ["npm run build", "npm run build && npm test"]],
  ["Always run `cargo fmt`", [], ["cargo fmt"]],
  ["Make sure to keep commits small", [], ["make", "git commit"]],
])("the rule %s", (body, against, fine) => {
  const rule = { kind: "rule", title: "House rule", body };
  expect([...against, ...fine].filter((command) => matchCall(rule, shell(command)))).toEqual(against);
});

test("a taboo that only names a command speaks against it, and for its steps", () => {
  const taboo = {
    kind: "taboo",
    title: "`docker system prune` on the build host",
    steps: ["Run `docker image prune`."],
  };
  expect(matchCall(taboo, { tool: "Bash", input: { command: "sudo docker system prune -a" } })).toBe(true);
  expect(matchCall(taboo, shell("docker image prune"))).toBe(false);
  expect(followsAdvice(taboo, shell("docker image prune -f"))).toBe(true);
});

test("a rule can name a tool that is no shell", () => {
  const rule = { kind: "rule", title: "Never call `drop_table`" };
  expect(matchCall(rule, { tool: "drop_table", input: { name: "orders" } })).toBe(true);
});

test("no call, however malformed, throws", () => {
  const rule = { kind: "rule", title: "Never `make fw`" };
  const script = fc.string({
    unit: fc.constantFrom(..."ab =|&;()<>'\"`$\\{}\n#", "make ", "bash -c ", "<<EOF"),
  });
  fc.assert(
    fc.property(
      fc.oneof(script.map(shell), fc.record({ tool: fc.constantFrom("shell", "x"), input: fc.jsonValue() })),
      (call) => {
        expect(typeof matchCall(rule, call)).toBe("boolean");
      },
    ),
  );
});
