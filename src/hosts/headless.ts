/** Set for a headless run, so that a hook of Hardwon's that the host starts all the same does nothing. */
export const HEADLESS_VARIABLE = "HARDWON_HEADLESS";
/** Begins the name of a headless run's folder, by which readers know a transcript that a host keeps of it. */
export const HEADLESS_FOLDER = "hardwon-headless";

/**
 * How to have a host's model answer one prompt, which comes on stdin. The run has no tools, no MCP servers and no
 * hooks, and leaves nothing that is learned from.
 */
export interface Headless {
  program: string;
  /** The command by which a user signs in. */
  sign_in: string;
  call(setting: HeadlessSetting): Promise<HeadlessCall>;
  /** Never throws, whatever the host printed. */
  read(printed: { stdout: string; stderr: string }): HeadlessReply;
}

interface HeadlessSetting {
  /** The empty folder that it runs in. */
  folder: string;
  /** The path of a file that holds the system prompt. */
  system_file: string;
  /** The host's own folder of settings. */
  home: string;
  /** The JSON that the program prints for these arguments. */
  query(...args: string[]): Promise<unknown>;
}

export interface HeadlessCall {
  args: string[];
  /** Undefined removes a variable. */
  env?: Record<string, string | undefined>;
  /** To be written first, by their paths within the folder. */
  files?: Record<string, string>;
  /** Folders in which the host keeps a record of this run alone. They are removed afterwards. */
  leftovers?: string[];
}

interface HeadlessReply {
  /** Undefined when the model did not answer. */
  text?: string | undefined;
  /** Why not, in the host's words. */
  error?: string | undefined;
  tokens: number;
  /** The model that answered, if the host says. */
  model?: string | undefined;
}

/** The sum of those values that are numbers. */
export function sumOf(...values: unknown[]): number {
  return values.reduce<number>((sum, value) => sum + (typeof value === "number" ? value : 0), 0);
}
