import type { StoreReader } from "../../../core/ports/store.ts";
import { TermIndex, termsOf } from "../../../text/index.ts";
import { Conduct } from "./conduct.ts";
import { type Marks, marksOf } from "./marks.ts";
import { areAlike, type Statement } from "./statements.ts";

/** What each sign counts for. A sentence whose signs add up to `ENOUGH` is a standing instruction. */
const WEIGHTS = {
  lasting: 4,
  swap: 3,
  prohibits: 2,
  contrasts: 2,
  manner: 1,
  general: 1,
  corrects: 1,
  interrupted: 1,
  particular: -2,
};
/** For each other session in which it was said. */
const REPEAT_WEIGHT = 2;
const ENOUGH = 4;

const SESSIONS_OF_A_HABIT = 3;
/** How many earlier sessions are looked into for one sentence. */
const MOST_SESSIONS = 8;
/** In a longer message, a sentence that keeps coming and isn't worded as an order was pasted: a bot's label, a banner. */
const MOST_TYPED_LINES = 2;
/** Anything shorter that keeps coming is talk, such as "weiter so" or "继续吧". Bytes are fair to dense scripts. */
const SHORTEST_RULE_BYTES = 20;

export interface Instruction {
  /** As typed. */
  words: string;
  /** One for each session that it was given in. */
  statements: Statement[];
  /** Set when the words are a task, and what stands is the option that they keep asking for. */
  option?: { stem: string; order: string };
}

/** Hears a project's sentences in order, and tells the standing instructions from the tasks. */
export class Hearing {
  private readonly store: StoreReader;
  private readonly heard = new TermIndex<Statement>();
  private readonly conducts = new Map<string, Conduct>();

  constructor(store: StoreReader, earlier: readonly Statement[]) {
    this.store = store;
    for (const statement of earlier) this.heard.add(statement, statement.subject.stems);
  }

  async hear(statement: Statement): Promise<Instruction | undefined> {
    if (statement.subject.stems.size === 0) return undefined;
    const instruction = (await this.asRule(statement)) ?? (await this.asHabit(statement));
    this.heard.add(statement, statement.subject.stems);
    return instruction;
  }

  /** The sentence itself is the rule: it is marked as lasting, changed the agent's way, or keeps being said. */
  private async asRule(statement: Statement): Promise<Instruction | undefined> {
    const { text, message, isPassing } = statement;
    if (isPassing) return undefined;
    const conduct = await this.conductOf(statement);
    const marks = marksOf(text, message.text);
    const { interrupted, isReply, isChat, isService } = conduct;
    if (isChat && marks.everyday) return undefined;
    // "Use my gift card instead" is about one order, however many customers say it.
    if (isService && !marks.lasting) return undefined;
    const signs = {
      ...marks,
      interrupted,
      corrects: marks.directs && isReply,
      // "Use rg", typed on refusing a call, sets one way against another as plainly as "instead" does.
      contrasts: marks.contrasts || (marks.directs && interrupted && !marks.prohibits),
      swap: conduct.swapsProgram(text),
    };
    const repeats = await this.repeatsOf(statement);
    let weight = repeats.length * REPEAT_WEIGHT;
    for (const [sign, worth] of Object.entries(WEIGHTS))
      if (signs[sign as keyof typeof signs]) weight += worth;
    return weight >= ENOUGH ? { words: text, statements: [...repeats, statement] } : undefined;
  }

  /** The same thing as said in other sessions. One that is resumed or started over repeats its first message whole. */
  private async repeatsOf(statement: Statement): Promise<Statement[]> {
    const { subject, message } = statement;
    const alike = this.heard.holding(subject.stems).filter((other) => areAlike(other.subject, subject));
    const others = inOtherSessions(alike, statement);
    if (others.length === 0 || !(await this.mayRecur(statement))) return [];
    const repeats: Statement[] = [];
    for (const other of others) {
      const isCopy =
        other.message.text === message.text &&
        !isOrder(marksOf(other.text, message.text)) &&
        !(await this.conductOf(other)).isReply;
      if (!isCopy && (await this.mayRecur(other))) repeats.push(other);
    }
    return repeats;
  }

  /** Tasks recur too: "commit and push", a ticket that takes several sessions, the banner above a pasted review. */
  private async mayRecur(statement: Statement): Promise<boolean> {
    const { text, subject, message, isPassing } = statement;
    const marks = marksOf(text, message.text);
    if (isPassing || marks.particular) return false;
    if (isOrder(marks)) return true;
    // A retained note, or what someone says of themself, is a statement however often it comes.
    if (message.role === null || /^My /.test(text)) return false;
    const conduct = await this.conductOf(statement);
    if (conduct.isChat && !conduct.interrupted) return false;
    if (conduct.swapsProgram(text)) return true;
    if (subject.isRoutine || marks.reports || message.text.split(/\n+/).length > MOST_TYPED_LINES)
      return false;
    if (marks.manner) return true;
    const isStockPhrase = !conduct.interrupted && Buffer.byteLength(text) < SHORTEST_RULE_BYTES;
    return !isStockPhrase && !conduct.runsErrand(text);
  }

  /** In one session after another, people say a word and the agent passes it as an option: "a draft PR", `--draft`. */
  private async asHabit(statement: Statement): Promise<Instruction | undefined> {
    // "Run the tests" doesn't ask for `--run`.
    if (statement.subject.isRoutine) return undefined;
    const conduct = await this.conductOf(statement);
    // Outside work on a project, an option that is asked for is one customer's choice.
    if (conduct.isChat) return undefined;
    for (const stem of statement.subject.stems) {
      const order = stem.startsWith("-") ? undefined : conduct.optionGiven(stem);
      if (order === undefined) continue;
      const mentions = inOtherSessions(this.heard.holding([stem]), statement);
      const statements = [statement];
      for (const other of mentions)
        if ((await this.conductOf(other)).optionGiven(stem) === order) statements.push(other);
      if (statements.length < SESSIONS_OF_A_HABIT || statements.length * 2 <= mentions.length) continue;
      const [words = ""] = statements
        .map(({ text }) => text)
        .sort((a, b) => termsOf(a).length - termsOf(b).length);
      return { words, statements, option: { stem, order } };
    }
    return undefined;
  }

  private async conductOf({ message }: Statement): Promise<Conduct> {
    const conduct = this.conducts.get(message.id) ?? (await Conduct.around(this.store, message));
    this.conducts.set(message.id, conduct);
    return conduct;
  }
}

function isOrder({ lasting, prohibits, contrasts }: Marks): boolean {
  return lasting || prohibits || contrasts;
}

/** The last of each of the latest sessions, but for the statement's own. */
function inOtherSessions(others: readonly Statement[], { message }: Statement): Statement[] {
  const bySession = new Map(others.map((other) => [other.message.session_id, other]));
  bySession.delete(message.session_id);
  return [...bySession.values()].slice(-MOST_SESSIONS);
}
