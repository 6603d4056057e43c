import { extname, join } from "node:path";
import type { ProjectFiles } from "../project-files.ts";
import { elementsAt, parseXml, textIn, type XmlElement } from "../xml.ts";
import type { Dependencies, Findings, PackageFolders } from "./ecosystem.ts";

const LANGUAGES = { ".csproj": "csharp", ".fsproj": "fsharp", ".vbproj": "visualbasic" };

/** A project file can import any other, so a package that isn't named here stays unknown. */
export async function dotnet(files: ProjectFiles, folders: PackageFolders): Promise<Findings> {
  const [folder] = folders;
  const names = files.list(folder);
  const read = (path: string | undefined): Promise<XmlElement | undefined> => files.parsed(path, parseXml);
  const projects = await Promise.all([
    ...names.filter((name) => extname(name) in LANGUAGES).map((name) => read(join(folder, name))),
    read(files.find(folders, "Directory.Build.props")),
  ]);
  const central = new Map(
    packagesIn(await read(files.find(folders, "Directory.Packages.props")), "PackageVersion"),
  );
  const dependencies: Dependencies = new Map(
    projects
      .toReversed()
      .flatMap((project) => packagesIn(project, "PackageReference"))
      .map(([name, version]) => [name, version ?? central.get(name)]),
  );

  // A solution lists its projects by their paths.
  const solutions = names
    .filter((name) => /\.slnx?$/.test(name))
    .map((name) => files.text(join(folder, name)));
  const named = [...names, ...solutions].join("\n");
  return {
    lang: Object.entries(LANGUAGES).flatMap(([ending, lang]) => (named.includes(ending) ? lang : [])),
    package_manager: "nuget",
    test_runner: ["xunit", "nunit", "mstest"].filter((runner) =>
      [...dependencies.keys()].some((name) => name.startsWith(runner)),
    ),
    runtimes: { dotnet: projects.map(targetsOf).find(Boolean) },
    dependencies,
  };
}

/** NuGet ignores the case of a name. */
function packagesIn(project: XmlElement | undefined, tag: string): [string, string | undefined][] {
  return elementsAt(project, "ItemGroup", tag).flatMap((item) => {
    const { Include, VersionOverride, Version = textIn(item, "Version") } = item.attributes;
    return Include
      ? [[Include.toLowerCase(), (VersionOverride ?? Version)?.replace(/^\[([^,]+)\]$/, "$1")]]
      : [];
  });
}

/** `8.0 || 9.0` for `net8.0;net9.0-windows`. `net48` and `netstandard2.0` are no versions of this runtime. */
function targetsOf(project: XmlElement | undefined): string {
  const targets = ["TargetFramework", "TargetFrameworks"].map((tag) => textIn(project, "PropertyGroup", tag));
  return [...targets.join(";").matchAll(/\bnet(?:coreapp)?(\d+\.\d+)/g)]
    .map(([, version]) => version)
    .join(" || ");
}
