import { expect, test } from "vitest";
import { classifyError } from "./classify-error.ts";

function signatureOf(output, operands = []) {
  const report = classifyError(output);
  return (report.known()[0] ?? report.unknown(operands))?.signature;
}

test.each([
  ["bash: line 3: pytest: command not found", "missing pytest"],
  ["/opt/py3.9/bin/python: No module named pytest", "missing pytest"],
  ["'pnpm' is not recognized as an internal or external command,", "missing pnpm"],
  [
    "Error [ERR_MODULE_NOT_FOUND]: Cannot find package '@shop/kit' imported from /a/b.js",
    "missing @shop/kit",
  ],
  ["Error: Cannot find module '/home/ann/app/dist/main.js'", "missing main.js"],
  [
    "main.go:4:2: no required module provides package example.test/kit; to add it:",
    "missing example.test/kit",
  ],
  ["KeyError: 'DATABASE_URL'", "missing database_url"],
  ["pytest: error: unrecognized arguments: --cov=shop", "unknown --cov"],
  ["make: *** No rule to make target 'lint'.  Stop.", "unknown lint"],
  ["SyntaxError: Cannot use import statement outside a module", "import outside a module"],
  ["Starting\r\nError: listen EADDRINUSE: address already in use :::3000\r\n", "port in use"],
])("%s", (output, signature) => {
  expect(signatureOf(output)).toBe(signature);
});

test("an unknown error keeps its words and drops paths, numbers and the call's own operands", () => {
  const first = signatureOf("/home/ann/x.cfg:12: error: no licence for north (try 1)", ["north"]);
  expect(signatureOf("/srv/y.cfg:480: error: no licence for south (try 22)", ["south"])).toBe(first);
  expect(signatureOf("/srv/y.cfg:480: error: no seats for south", ["south"])).not.toBe(first);
  expect(signatureOf("Error: HTTP 403 from the registry")).not.toBe(
    signatureOf("Error: HTTP 404 from the registry"),
  );
});

test("source code that mentions an error is not one", () => {
  const listing = '  12\t    print("jq: command not found")\n    raise ImportError("No module named yaml")';
  expect(classifyError(listing).known()).toEqual([]);
});

test("a link error is known by its symbol, and not by the linker's closing line", () => {
  const failedLink = (symbol) =>
    `/usr/bin/ld: main.o: in function \`main':\nmain.c:(.text+0x1d): undefined reference to \`${symbol}'\ncollect2: error: ld returned 1 exit status`;
  expect(signatureOf(failedLink("sqrt"))).toContain("sqrt");
  expect(signatureOf(failedLink("sqrt"))).not.toBe(signatureOf(failedLink("deflate")));
});
