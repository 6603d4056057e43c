/** One call that the agent made, in the shape of a `trajectory_record` step. */
export interface Step {
  tool: string;
  input: unknown;
  output: string;
  ok: boolean;
}

/** One task in one project. `cwd` is the project's checkout, which a memory may read. */
export interface Session {
  session_id: string;
  project: string;
  cwd: string;
  task: string;
}

export interface Trajectory extends Session {
  steps: Step[];
  outcome: "succeeded" | "failed";
}

/** Text for the agent. It tries a fix when the text quotes, in backticks, the calls that make it up. */
export interface Advice {
  id: string;
  text: string;
}

/** A lesson that Hardwon learned, without its conditions, and the projects that it was learned in. */
export interface PlainLesson extends Advice {
  projects: string[];
}

/** What the benchmark asks of a memory. `--memory FILE` adds the one that the file's default export opens. */
export interface Memory {
  /** Called once. A memory may learn from the trajectories, or hold the lessons that Hardwon drew from them. */
  train(trajectories: readonly Trajectory[], lessons: readonly PlainLesson[]): Promise<void>;
  /** Called after a session's first call has failed. The best advice comes first, and three are read. */
  advise(session: Session, failure: Step): Promise<Advice[]>;
  /** Called for each piece of advice that the agent followed. */
  report?(session: Session, advice: Advice, worked: boolean): Promise<void>;
  close?(): Promise<void>;
}

/** `folder` is empty, and is deleted afterwards. */
export type OpenMemory = (folder: string) => Promise<Memory>;

export const MOST_ADVICE = 3;
