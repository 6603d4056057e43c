import { listAt, type ProjectFiles, textAt } from "../project-files.ts";

export const CONDA_FILES = ["environment.yml", "environment.yaml"];

/** What a conda environment's file asks for, Python included, in pip's spelling. Undefined if there is none. */
export async function condaRequirements(files: ProjectFiles, folder: string): Promise<string[] | undefined> {
  const wanted = listAt(await files.table(files.find([folder], ...CONDA_FILES), "yaml"), "dependencies");
  if (wanted.length === 0) return undefined;
  return wanted.flatMap((entry) =>
    typeof entry === "string"
      ? asRequirement(entry)
      : listAt(entry, "pip").flatMap((line) => textAt(line) ?? []),
  );
}

/** `numpy==1.26.4` for `conda-forge::numpy=1.26.4=py311_0`, which has a channel before it and a build after. */
function asRequirement(spec: string): string {
  const [, name, version = ""] = /^(?:\S+::)?(\w[\w.-]*)(.*)/.exec(spec.trim()) ?? [];
  const [range = ""] = version
    .replace(/([<>=!~,|]) +/g, "$1")
    .trim()
    .split(/ |(?<=[\w*])=/);
  const isPlain = /^[<>=!~\d][<>=!~,\w.*]*$/.test(range);
  return `${name ?? ""}${isPlain ? range.replace(/^=?(?=\d)/, "==").replace(/(?<=\d)\*/g, "") : ""}`;
}
