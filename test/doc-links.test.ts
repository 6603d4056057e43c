import { existsSync, readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { marked } from "marked";
import { expect, it } from "vitest";

const root = new URL("../", import.meta.url);
const docs = readdirSync(new URL("docs", root), { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);

/** A page's link targets, and the anchors that GitHub gives its headings. */
function readPage(page: URL) {
  const links: string[] = [];
  const anchors: string[] = [];
  marked.walkTokens(marked.lexer(readFileSync(page, "utf8")), (token) => {
    if (token.type === "link" || token.type === "image") links.push(token.href);
    if (token.type === "heading")
      anchors.push(
        token.text
          .toLowerCase()
          .replace(/[^\p{L}\p{N} _-]/gu, "")
          .replaceAll(" ", "-"),
      );
  });
  return { links, anchors };
}

function isBroken(link: URL): boolean {
  if (link.protocol !== "file:") return false;
  if (!existsSync(fileURLToPath(link))) return true;
  return link.hash !== "" && !readPage(link).anchors.includes(decodeURIComponent(link.hash.slice(1)));
}

it.each(["README.md", "CHANGELOG.md", ...docs])("resolves every relative link and anchor in %s", (name) => {
  const page = new URL(name, root);
  expect(readPage(page).links.filter((link) => isBroken(new URL(link, page)))).toEqual([]);
});
