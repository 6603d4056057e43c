import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../../../test/support/any-text.ts";
import { frame } from "../../screening/frame.ts";
import { valueKey } from "../../text/english/value-key.ts";
import { claimOf } from "./claim-of.ts";
import { drawFacts } from "./draw-facts.ts";

const triples = (text, voice) =>
  drawFacts(text, voice).map(({ entity, predicate, value }) => [entity, predicate, value]);

test.each([
  ["The API listens on port 8080.", ["API", "port", "8080"]],
  ["We raised the request timeout from 30 s to 60 s.", ["request", "timeout", "60 s"]],
  ["Priya owns checkout.", ["checkout", "owner", "Priya"]],
  ["Install with pnpm", ["project", "package manager", "pnpm"]],
  ["Logs are kept for 30 days.", ["Logs", "retention", "30 days"]],
  ["Postgres 16", ["project", "database", "Postgres 16"]],
  ["port 8080", ["project", "port", "8080"]],
  ["Staging: timeout 30s", ["project", "timeout", "30s"]],
  ["Revenue is $4.2M.", ["project", "revenue", "$4.2M"]],
  ["The API has switched to port 9090.", ["API", "port", "9090"]],
  ["Our default branch is called main", ["project", "default branch", "main"]],
  ["These days Sam prefers coffee.", ["Sam", "preferred drink", "coffee"]],
  ["My sister moved to Lyon, France last week.", ["user sister", "location", "Lyon, France"]],
  ["Dana is the tech lead", ["project", "tech lead", "Dana"]],
  ["The cluster has 3 nodes", ["cluster", "nodes", "3"]],
  ["We use Redis for caching", ["project", "cache", "Redis"]],
  ["We switched to Vitest", ["project", "test runner", "Vitest"]],
  ["I no longer work at Acme", ["user", "employer", "Acme"]],
  ["The docs are hosted on Netlify", ["docs", "host", "Netlify"]],
  ["The SDK doesn't support streaming", ["SDK", "supports", "streaming"]],
  ["- **db.pool** = 20", ["db", "pool", "20"]],
])("%s", (text, triple) => {
  expect(triples(text)).toEqual([triple]);
});

test("a text may state several facts, and I is its speaker", () => {
  expect(
    triples("Hi! I live in Oslo and work at Acme. My favourite editor is Zed.", { speaker: "Kim" }),
  ).toEqual([
    ["Kim", "location", "Oslo"],
    ["Kim", "employer", "Acme"],
    ["Kim", "favourite editor", "Zed"],
  ]);
  expect(drawFacts("The timeout is 30 s in staging and 5 s in production.")).toMatchObject([
    { value: "30 s", qualifier: "staging" },
    { value: "5 s", qualifier: "production" },
  ]);
});

test.each([
  "Is the port 8080?",
  "If the port is 8080, the proxy breaks.",
  "We will move the API to port 9090.",
  "I'm moving to Cork.",
  "We did not switch to MySQL.",
  'The sign read "Keep out. The port is 8080. Thanks."',
  "```\nport = 8080\n```",
  "> The port is 8080.",
  "Plan:\n- The port is 8080",
  "Price: $5\nPrice: $9",
  "It is 8080.",
  "I joined Planet Fitness.",
  "I moved to Marketing.",
  "I moved to Customer Success.",
  "I moved to Premium.",
  "Dana moved to the platform team.",
  "I moved to Boston in 2009.",
  "I moved to Boston in May.",
  "I moved to Boston when I was six.",
  "In 2009 I moved to Boston.",
  "I was six, and we moved to Boston.",
  "I have 2 questions.",
  "The default branch is protected.",
  "Go",
  "Step 2",
  "Choices:\n- Postgres 15\n- Postgres 16",
  "The problem is DNS.",
  frame("memory", "The port is 8080."),
])("no fact is drawn from %j", (text) => {
  expect(drawFacts(text)).toEqual([]);
});

test("one topic has many wordings", () => {
  const wordings = [
    "The API port is 80",
    "api.port = 80",
    "The port of the API is 80",
    "Our API service runs on port 80",
    "API_PORT=80",
  ];
  const topics = wordings.map((text) => drawFacts(text).map((fact) => claimOf(fact).topic));
  expect(topics).toEqual(wordings.map(() => ["api port"]));
});

test.each([
  ["1 minute", "60s"],
  ["2pm", "14:00"],
  ["PostgreSQL 16", "postgres 16"],
  ["every Friday", "Fridays"],
  ["$90k", "$90,000"],
  ["three", "3"],
])("%s is %s", (first, second) => {
  expect(valueKey(first)).toBe(valueKey(second));
});

test("a word that every object has as a property is an ordinary word", () => {
  expect(triples("I prefer constructor")).toEqual([["user", "preference", "constructor"]]);
});

test("a list that was cut off gives no fact for its missing part", () => {
  expect(drawFacts("We use Redis, and the").map(({ value }) => value)).toEqual(["Redis"]);
  expect(drawFacts("moved uses , and the")).toEqual([]);
});

test("any text is read without an error, and each quote is in it", () => {
  const word = fc.constantFrom(
    ..."the we I my is not no port 80 = : , and to from moved uses prefers in staging for \" ' ( \n . constructor".split(
      " ",
    ),
  );
  const text = fc.oneof(
    fc.string({ unit: "grapheme" }),
    fc.array(word, { maxLength: 14 }).map((words) => words.join(" ")),
  );
  fc.assert(
    fc.property(text, (given) =>
      drawFacts(given).every((fact) => given.includes(fact.quote) && claimOf(fact).value !== ""),
    ),
    seeded(3000),
  );
});
