import type { XmlElement, XmlNode } from "@rgrove/parse-xml";

export type { XmlElement };

/** A document's root element. Throws if it isn't well-formed. */
export async function parseXml(text: string): Promise<XmlElement | undefined> {
  const library = await import("@rgrove/parse-xml");
  // Maven allows HTML's entities in a developer's name, and space before the declaration.
  return library.parseXml(text.trimStart(), { ignoreUndefinedEntities: true }).root ?? undefined;
}

/** The elements that `path` leads to from `parent`. `*` stands for any name. */
export function elementsAt(parent: XmlElement | undefined, ...path: string[]): XmlElement[] {
  return path.reduce(
    (found, name) =>
      found.flatMap(({ children }) =>
        children.filter(isElement).filter((one) => name === "*" || one.name === name),
      ),
    parent ? [parent] : [],
  );
}

export function textIn(parent: XmlElement | undefined, ...path: string[]): string | undefined {
  return elementsAt(parent, ...path)[0]?.text.trim();
}

function isElement(node: XmlNode): node is XmlElement {
  return node.type === "element";
}
