import { join } from "node:path";
import type { ProjectFiles } from "../project-files.ts";
import type { Findings, PackageFolders } from "./ecosystem.ts";

const KOTLIN_PLUGIN =
  /\bkotlin\s*\(|org\.jetbrains\.kotlin|plugins\.(?:jetbrains\.?)?kotlin|["']kotlin(?:-\w+)?["']/i;
const TOOLCHAIN = /(?:jvmToolchain|JavaLanguageVersion\.of)\(\s*["']?(\d+)/;

/** A build script is a program, so its dependencies stay unknown. */
export async function gradle(files: ProjectFiles, [folder]: PackageFolders): Promise<Findings> {
  const text = files.text(files.find([folder], "build.gradle.kts", "build.gradle")) ?? "";
  const script = text.replace(/^\s*\/\/.*/gm, "");
  return {
    lang: jvmLanguages(files, folder, KOTLIN_PLUGIN.test(script)),
    package_manager: "gradle",
    runtimes: { java: TOOLCHAIN.exec(script)?.[1] },
  };
}

/** Java is always listed, as JavaScript is with TypeScript: these languages share its tools and libraries. */
export function jvmLanguages(files: ProjectFiles, folder: string, hasKotlinPlugin: boolean): string[] {
  const others = ["kotlin", "scala"].filter(
    (lang) => (lang === "kotlin" && hasKotlinPlugin) || files.has(join(folder, "src", "main", lang)),
  );
  return [...others, "java"];
}
