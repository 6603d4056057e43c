import { join } from "node:path";
import type { ProjectFiles } from "../project-files.ts";
import type { Dependencies, Findings, PackageFolders } from "./ecosystem.ts";

const JAVA_PROPERTIES = [
  "maven.compiler.release",
  "java.version",
  "maven.compiler.target",
  "maven.compiler.source",
];

/** Each dependency is given as both `artifact` and `group:artifact`. */
export async function maven(files: ProjectFiles, folders: PackageFolders): Promise<Findings> {
  const texts = folders.map((folder) => files.text(join(folder, "pom.xml")));
  const poms = texts.map((text = "") => without(text, "<!--", "-->"));
  const [pom = ""] = poms;
  const findings = { lang: ["java"], package_manager: "maven" };
  if (texts[0] === undefined) return findings;
  if (!pom.includes("</project>"))
    return files.reject(join(folders[0], "pom.xml"), "its project is not closed") ?? findings;

  const properties = propertiesIn(poms);
  const resolved = (text: string | undefined): string | undefined =>
    text?.replace(/\$\{([\w.-]+)\}/g, (whole, name: string) => properties.get(name) ?? whole);
  const managed = new Map(
    poms
      .flatMap((one) => elements(one, "dependencyManagement"))
      .flatMap(coordinatesIn)
      .map(({ group, artifact, version }) => [`${group}:${artifact}`, version] as const)
      .toReversed(),
  );
  const declaring = ["dependencyManagement", "build"].reduce(
    (xml, tag) => without(xml, `<${tag}>`, `</${tag}>`),
    pom,
  );

  const dependencies: Dependencies = new Map();
  for (const { group, artifact, version } of coordinatesIn(declaring)) {
    const meant = resolved(version ?? managed.get(`${group}:${artifact}`));
    dependencies.set(artifact, meant).set(`${group}:${artifact}`, meant);
  }
  const java = resolved(JAVA_PROPERTIES.map((name) => properties.get(name)).find(Boolean));
  return {
    ...findings,
    test_runner: ["junit", "testng"].filter((runner) =>
      [...dependencies.keys()].some((name) => name.startsWith(runner)),
    ),
    runtimes: { java: java?.replace(/^1\./, "") },
    dependencies,
    // A parent can hand down dependencies of its own.
    complete: !pom.includes("<parent>"),
  };
}

/** The first value of a name counts, and so the nearest file's. */
function propertiesIn(poms: string[]): Map<string | undefined, string | undefined> {
  const xml = poms.flatMap((pom) => elements(pom, "properties")).join("");
  const found = [...xml.matchAll(/<([\w.-]+)>([^<]*)<\//g)];
  return new Map(found.toReversed().map(([, name, value]) => [name, value?.trim()]));
}

function coordinatesIn(xml: string): { group: string; artifact: string; version: string | undefined }[] {
  return elements(xml, "dependency").flatMap((whole) => {
    const dependency = without(whole, "<exclusions>", "</exclusions>");
    const [group, artifact, version] = ["groupId", "artifactId", "version"].map(
      (tag) => elements(dependency, tag)[0],
    );
    return group && artifact ? [{ group, artifact, version }] : [];
  });
}

/** What each element of this name holds. The elements read here have no attributes and never nest. */
function elements(xml: string, tag: string): string[] {
  return xml
    .split(`<${tag}>`)
    .slice(1)
    .map((rest) => (rest.split(`</${tag}>`)[0] ?? "").trim());
}

function without(xml: string, opening: string, closing: string): string {
  const [before = "", ...others] = xml.split(opening);
  return before + others.map((rest) => rest.split(closing).slice(1).join(closing)).join("");
}
