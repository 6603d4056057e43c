/** The options that every command takes. */
export interface GlobalOptions {
  db?: string;
  tenant?: string;
  json?: boolean;
  yes?: boolean;
}

export const ALL_PROJECTS_FLAG = ["--all-projects", "don't take the project from this folder"] as const;
export const CONSOLE_PORT = 7421;
