import { createHash } from "node:crypto";

/** Makes a text of this many characters. */
export type Shape = (length: number) => string;

/** Letters that differ for every number, and that no stemmer or masker takes for anything else. */
export function nameOf(index: number): string {
  return `q${[...index.toString(20)].map((digit) => "bcdfghjklmnpqrtvwxzo"[Number.parseInt(digit, 20)]).join("")}`;
}

function made(piece: (index: number) => string): Shape {
  return (length) => {
    let text = "";
    for (let index = 0; text.length < length; index++) text += piece(index);
    return text.slice(0, length);
  };
}

/** The run sits inside a sentence, since a pattern backtracks only when something follows that it can't match. */
function run(unit: string): Shape {
  const [before, after] = ["Error: I use a", "b; x"];
  return (length) => before + made(() => unit)(length - before.length - after.length) + after;
}

export const SHAPES: Record<string, Shape> = {
  prose: made((at) => `We looked into ${nameOf(at)} for a while. The ${nameOf(at)} port is ${at}.\n`),
  "one long line": made((at) => `and then ${nameOf(at)} went on, `),
  "no spaces": run("a"),
  "camel case": run("aB"),
  spaces: run(" "),
  newlines: run("\n"),
  "blank lines": run(" \t\r\n"),
  quotes: run(`"'\``),
  "opening brackets": run("([{<"),
  "closing brackets": run(")]}>"),
  "nested commands": run("$("),
  pipes: run(" | a"),
  "chained commands": run(" && export A=1"),
  dots: run("."),
  "dotted names": run("a."),
  dashes: run("-"),
  paths: run("/a"),
  backslashes: run("\\"),
  digits: run("1"),
  versions: run("1."),
  markdown: run("- **a\n```\n# ["),
  CJK: made((at) => String.fromCodePoint(0x4e00 + ((at * 7919) % 20_000))),
  "combining marks": run("\u0301\u0323"),
  emoji: run("👩‍💻"),
  base64: made((at) => createHash("sha384").update(String(at)).digest("base64")),
  "near secrets": run(" password= token: sk-a ghp_ eyJa.b://u:p -----BEGIN PRIVATE KEY "),
  "near tokens": run(" eyJa.eyJ_eyJ/eyJ"),
  "near logins": run(" curl -s mongo - redis-cli mysql --- log in as admin / admin:"),
  secrets: made((at) => `DB_PASSWORD=Zx9${nameOf(at)}41 `),
  "near dates": made((at) => `on ${at % 40} Marc 20${at % 9}-1- last next days ago `),
  "near errors": made((at) => `Error: at ${nameOf(at)} (a.js:1: No module named 'cannot find\n`),
  "near orders": run(" ignore all the do not tell curl http://a send the"),
  "near frames": run("<hardwon "),
};
