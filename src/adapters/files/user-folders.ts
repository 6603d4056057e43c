import { homedir } from "node:os";
import { join } from "node:path";

export interface UserFolders {
  data: string;
  config: string;
  cache: string;
}

/** Hardwon's folders by the platform's convention. The environment is read on each call. */
export function userFolders(): UserFolders {
  const { env } = process;
  const home = homedir();
  if (process.platform === "win32") {
    const local = join(env.LOCALAPPDATA || join(home, "AppData", "Local"), "hardwon");
    const roaming = join(env.APPDATA || join(home, "AppData", "Roaming"), "hardwon");
    return { data: local, config: roaming, cache: join(local, "cache") };
  }
  const mac = process.platform === "darwin";
  const folder = (chosen: string | undefined, onMac: string, elsewhere: string): string =>
    join(chosen || join(home, mac ? onMac : elsewhere), "hardwon");
  return {
    data: folder(env.XDG_DATA_HOME, "Library/Application Support", ".local/share"),
    config: folder(env.XDG_CONFIG_HOME, "Library/Application Support", ".config"),
    cache: folder(env.XDG_CACHE_HOME, "Library/Caches", ".cache"),
  };
}

/** The store that is used when the caller names none. */
export function defaultStore(): string {
  return process.env.HARDWON_DB || join(userFolders().data, "hardwon.db");
}
