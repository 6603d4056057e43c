import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { aliasesOf, matchProjects, nameOf } from "../conditions/index.ts";
import { digest } from "../core/digest.ts";
import type { Project, ProjectIdentity } from "../core/records/project.ts";
import { userFolders } from "./files/user-folders.ts";

// Each pause is a file of its own in the user's config folder, so it holds whatever state the store is in.

const EVERYWHERE = "everywhere";

export function pauseEverywhere(): void {
  save(EVERYWHERE, "");
}

export function resumeEverywhere(): void {
  rmSync(pathOf(EVERYWHERE), { force: true });
}

export function isPausedEverywhere(): boolean {
  return existsSync(pathOf(EVERYWHERE));
}

/** Leaves a project out, with its subfolders, worktrees and other clones. */
export function exclude(identity: ProjectIdentity): void {
  const { folder, ...lasting } = aliasesOf(identity);
  const aliases = Object.values(lasting).filter((alias) => alias !== undefined);
  save(`${digest(aliases).slice(0, 16)}.json`, JSON.stringify({ name: nameOf(identity), aliases }));
}

export function include(identity: ProjectIdentity): void {
  for (const { id } of exclusionsOf(identity)) rmSync(pathOf(id), { force: true });
}

/** The excluded projects. Each one's `id` is its file's name. */
export function exclusions(): Project[] {
  const names = existsSync(pathOf("")) ? readdirSync(pathOf("")) : [];
  return names
    .filter((name) => name.endsWith(".json"))
    .map((id) => ({ ...JSON.parse(readFileSync(pathOf(id), "utf8")), id }));
}

export function isExcluded(identity: ProjectIdentity): boolean {
  return exclusionsOf(identity).length > 0;
}

/** In doubt a place stays out: so does one inside an excluded folder, whatever repository it is. */
function exclusionsOf(identity: ProjectIdentity): Project[] {
  const all = exclusions();
  if (all.length === 0) return [];
  const aliases = aliasesOf(identity);
  const same = matchProjects(aliases, all);
  const here = `${aliases.folder ?? aliases.path}/`;
  return all.filter(
    (each) => same.includes(each) || each.aliases.some((alias) => here.startsWith(`${alias}/`)),
  );
}

function save(name: string, content: string): void {
  mkdirSync(pathOf(""), { recursive: true, mode: 0o700 });
  writeFileSync(pathOf(name), content, { mode: 0o600 });
}

function pathOf(name: string): string {
  return join(userFolders().config, "paused", name);
}
