import { expect, test, vi } from "vitest";
import { destinationOf, requireLocal } from "./destination.ts";

const SERVER = "http://127.0.0.1:7420";
const POSTGRES = "postgres://127.0.0.1/team";
const refusal = { message: "It needs the database.", hint: "Name it." };

test("--db comes before a server, and a server before HARDWON_DB", () => {
  vi.stubEnv("HARDWON_DB", POSTGRES);
  expect(destinationOf({})).toMatchObject({ kind: "database", db: POSTGRES });
  vi.stubEnv("HARDWON_URL", SERVER);
  expect(destinationOf({})).toMatchObject({ kind: "server", url: SERVER });
  expect(destinationOf({ db: "mine.db" }).file).toMatch(/.[\\/]mine\.db$/);
});

test("--tenant comes before HARDWON_TENANT", () => {
  expect(destinationOf({}).options.tenant).toBe("local");
  vi.stubEnv("HARDWON_TENANT", "acme");
  expect(destinationOf({}).options.tenant).toBe("acme");
  expect(destinationOf({ tenant: "other" }).options.tenant).toBe("other");
});

test("another process finds the same store and spool by its environment, though a server was named", () => {
  vi.stubEnv("HARDWON_URL", SERVER);
  const chosen = destinationOf({ db: "mine.db", tenant: "acme" });
  for (const [name, value] of Object.entries(chosen.env)) vi.stubEnv(name, value);

  expect(destinationOf({}).options).toEqual(chosen.options);
  expect(destinationOf({}).spool().folder).toBe(chosen.spool().folder);
});

test("work that needs a database refuses a server, and work that needs a file refuses PostgreSQL too", () => {
  vi.stubEnv("HARDWON_URL", SERVER);
  expect(() => requireLocal({}, { needs: "database", ...refusal })).toThrow(refusal.message);
  expect(() => requireLocal({ db: POSTGRES }, { needs: "file", ...refusal })).toThrow(refusal.message);
  expect(requireLocal({ db: POSTGRES }, { needs: "database", ...refusal }).db).toBe(POSTGRES);
  expect(requireLocal({ db: "mine.db" }, { needs: "database", ...refusal }).kind).toBe("file");
});
