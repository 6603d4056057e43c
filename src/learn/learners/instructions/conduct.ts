import { headOf, type Invocation, isShell, readCall, roleOf } from "../../../calls/index.ts";
import { decoded } from "../../../core/fields.ts";
import { onceEach } from "../../../core/once-each.ts";
import type { StoredMemory } from "../../../core/ports/memory-records.ts";
import type { StoreReader } from "../../../core/ports/store.ts";
import { SHELL_TOOL } from "../../../core/records/run.ts";
import { termsOf } from "../../../text/index.ts";
import { type Statement, stemOf } from "./statements.ts";

const EVENTS_BEFORE = 3;
const EVENTS_AFTER = 16;
const EVENTS_OF_A_CHAT = 3;
const WORK = /^(?:shell|read|grep|glob)|edit|write|patch/i;
const LONGEST_CALL = 20_000;
/** What a person has the agent run when a piece of work is done. */
const HANDS_IN = new Set(["git", "gh", "glab", "jj", "hg"]);

/** What the agent did on either side of a person's message. It tells what they meant, in any language. */
export class Conduct {
  /** The message stopped a call, or came with its refusal. */
  readonly interrupted: boolean;
  /** The agent had done something before it. The first message of a session sets the task. */
  readonly isReply: boolean;
  /** The talk goes on with no command run and no file edited. */
  readonly isChat: boolean;
  /** In that talk the agent calls tools of its own, as one that serves customers does. */
  readonly isService: boolean;
  private readonly earlier: StoredMemory[];
  private readonly later: StoredMemory[];

  static async around({ memories }: StoreReader, message: Statement["message"]): Promise<Conduct> {
    const { session_id, project_id, sequence } = message;
    const list = async (range: object): Promise<StoredMemory[]> =>
      (await memories.list({ session_id, kinds: ["episode"], ...range })).filter(
        (each) => each.project_id === project_id && each.user_id === null,
      );
    const earlier = await list({ before: sequence, newest_first: true, limit: EVENTS_BEFORE });
    const later = await list({ after: sequence, limit: EVENTS_AFTER });
    return new Conduct(earlier, later);
  }

  private constructor(earlier: StoredMemory[], later: StoredMemory[]) {
    this.interrupted = earlier[0]?.metadata.aborted === true;
    this.isReply = earlier.some(({ origin }) => origin !== "person");
    const around = [...earlier, ...later];
    this.isChat =
      around.length >= EVENTS_OF_A_CHAT && !around.some(({ metadata }) => WORK.test(`${metadata.tool}`));
    this.isService = this.isChat && around.some(({ role }) => role === "tool");
    const nextMessage = later.findIndex(({ origin }) => origin === "person");
    const response = nextMessage === -1 ? later : later.slice(0, nextMessage);
    // Of an event only its call is kept, since a whole history's outputs would fill the memory.
    [this.earlier, this.later] = [callsAmong(earlier), callsAmong(response)];
  }

  /** Whether the agent did the same job with another program, which the person named: `npm install x`, then `pnpm add x`. */
  swapsProgram(sentence: string): boolean {
    const words = wordsIn(sentence);
    const next = this.nextCommand();
    if (!next || !words.has(next.program)) return false;
    const before = this.earlier.flatMap(invocationsIn).filter(isShell);
    const didTheJob = ({ program, args }: Invocation): boolean =>
      words.has(program) || args.some((arg) => next.args.includes(arg) && !arg.startsWith("-"));
    return before.every(({ program }) => program !== next.program) && before.some(didTheJob);
  }

  /** Whether the agent took the words for something to do there and then: it handed work in, or ran what they name. */
  runsErrand(sentence: string): boolean {
    const next = this.nextCommand();
    if (!next) return false;
    const stems = new Set([...wordsIn(sentence)].map(stemOf));
    const named = wordsIn([next.program, ...headOf(next)].join(" "));
    return HANDS_IN.has(next.program) || [...named].some((word) => stems.has(stemOf(word)));
  }

  /** The option of that name or value that the agent then gave, as an order: "Run `gh pr create` with `--draft`". */
  optionGiven(stem: string): string | undefined {
    const isIt = (word: string): boolean => termsOf(word).map(stemOf).join() === stem;
    const leads = [`--${stem}`, `:"${stem}`];
    const mentions = this.later.filter(({ text }) => leads.some((lead) => text.toLowerCase().includes(lead)));
    for (const call of mentions.flatMap(invocationsIn)) {
      if (isShell(call)) {
        const flag = call.args.find((arg) => /^--[a-z]+$/.test(arg) && isIt(arg));
        if (flag) return `Run \`${[call.program, ...headOf(call).slice(0, 2)].join(" ")}\` with \`${flag}\``;
      } else {
        const setting = Object.entries(call.settings).find(([, value]) => isName(value) && isIt(value));
        if (setting) return `Call ${call.program} with ${setting[0]} "${setting[1]}"`;
      }
    }
    return undefined;
  }

  private nextCommand(): Invocation | undefined {
    for (const event of this.later) {
      const [command] = event.metadata.tool === SHELL_TOOL ? invocationsIn(event) : [];
      if (command) return command;
    }
    return undefined;
  }
}

/** A step's memory opens with its call. */
function callsAmong(events: readonly StoredMemory[]): StoredMemory[] {
  return events
    .filter(({ role }) => role === "tool")
    .map((event) => ({ ...event, text: event.text.slice(0, LONGEST_CALL).split("\n", 1).join() }));
}

/** A call that only looks at things shows no way of working. */
const invocationsIn = onceEach(({ text, metadata }: StoredMemory): Invocation[] => {
  const tool = String(metadata.tool);
  const input = tool === SHELL_TOOL ? { command: text.slice(2) } : decoded(text.slice(tool.length + 1));
  return readCall({ tool, input }).filter((call) => roleOf(call) !== "looks" && call.program !== "cd");
});

function wordsIn(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/[a-z][\w-]*/g));
}

function isName(value: string): boolean {
  return /^(?!true$|false$)\p{L}+$/u.test(value);
}
