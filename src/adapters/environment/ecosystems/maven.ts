import { join } from "node:path";
import type { ProjectFiles } from "../project-files.ts";
import { elementsAt, parseXml, textIn, type XmlElement } from "../xml.ts";
import type { Dependencies, Findings, PackageFolders } from "./ecosystem.ts";
import { jvmLanguages } from "./gradle.ts";

const JAVA_PROPERTIES = [
  "maven.compiler.release",
  "java.version",
  "maven.compiler.target",
  "maven.compiler.source",
];

/** Each dependency is given as both `artifact` and `group:artifact`. */
export async function maven(files: ProjectFiles, folders: PackageFolders): Promise<Findings> {
  const poms = await Promise.all(folders.map((folder) => files.parsed(join(folder, "pom.xml"), parseXml)));
  const [pom] = poms;
  const plugins = poms.flatMap((one) => elementsAt(one, "build", "plugins", "plugin"));
  const plugin = (name: string): XmlElement | undefined =>
    plugins.find((one) => textIn(one, "artifactId") === name);
  const lang = jvmLanguages(files, folders[0], plugin("kotlin-maven-plugin") !== undefined);
  const findings = { lang, package_manager: "maven" };
  if (!pom) return findings;

  // The nearest file's value of a name counts.
  const farthestFirst = poms.toReversed();
  const properties = new Map(
    farthestFirst
      .flatMap((one) => elementsAt(one, "properties", "*"))
      .map(({ name, text }): [string, string | undefined] => [name, text.trim()]),
  ).set("project.version", textIn(pom, "version") ?? textIn(pom, "parent", "version"));
  const resolved = (text: string | undefined): string | undefined =>
    text?.replace(/\$\{([\w.-]+)\}/g, (whole, name: string) => properties.get(name) ?? whole);
  const managed = new Map(
    farthestFirst
      .flatMap((one) => elementsAt(one, "dependencyManagement").flatMap(coordinatesIn))
      .map(({ name, version }) => [name, version]),
  );

  const dependencies: Dependencies = new Map();
  const declaring = [...elementsAt(pom, "profiles", "profile"), pom];
  for (const { name, artifact, version } of declaring.flatMap(coordinatesIn)) {
    const meant = resolved(version ?? managed.get(name));
    dependencies.set(artifact, meant).set(name, meant);
  }
  const java = [
    ...["release", "target"].map((name) => textIn(plugin("maven-compiler-plugin"), "configuration", name)),
    ...JAVA_PROPERTIES.map((name) => properties.get(name)),
  ].find(Boolean);
  return {
    ...findings,
    test_runner: ["junit", "testng"].filter((runner) =>
      [...dependencies.keys()].some((name) => name.startsWith(runner)),
    ),
    runtimes: { java: resolved(java) },
    dependencies,
    // A parent can hand down dependencies of its own.
    complete: pom.name === "project" && elementsAt(pom, "parent").length === 0,
  };
}

function coordinatesIn(owner: XmlElement): { name: string; artifact: string; version: string | undefined }[] {
  return elementsAt(owner, "dependencies", "dependency").flatMap((dependency) => {
    const [group, artifact, version] = ["groupId", "artifactId", "version"].map((tag) =>
      textIn(dependency, tag),
    );
    return group && artifact ? [{ name: `${group}:${artifact}`, artifact, version }] : [];
  });
}
