import { join } from "node:path";
import { parseArgs } from "node:util";
import { chooseRetrieval } from "../../src/adapters/embedders/choose-retrieval.ts";
import { userFolders } from "../../src/adapters/files/user-folders.ts";
import { settingsSchema } from "../../src/core/settings.ts";
import type { OpenOptions } from "../../src/index.ts";
import { type Answer, ask, FORMS, type Form } from "./ask.ts";
import { cachedEmbedder, cachedReranker } from "./cached-models.ts";
import { type History, readLocomo, readLongMemEval } from "./datasets.ts";
import { askPlainFts } from "./plain-fts.ts";

const USAGE = `Usage: npm run bench:recall -- --data DIR [options]
  --data DIR       holds locomo/*.json and longmemeval/questions/*.json
  --set NAME       locomo or longmemeval; both unless given
  --with LIST      any of keywords,embedder,reranker; keywords unless given. The last two download models
  --form NAME      messages (a session a call, the default) or texts ("Name: …", one a call, no session_id)
  --embedder NAME  a hub model in place of the default
  --first N        only the first N histories of a set
  --cache DIR      where the models' answers are kept between runs`;

/** Enough turns to reach five sessions. */
const RESULTS_FOR_SESSIONS = 100;

const { values: flags } = parseArgs({
  options: {
    data: { type: "string" },
    set: { type: "string" },
    with: { type: "string", default: "keywords" },
    form: { type: "string", default: "messages" },
    embedder: { type: "string" },
    first: { type: "string" },
    cache: { type: "string", default: join(userFolders().cache, "bench") },
  },
});
const systems = flags.with.split(",");
const known = systems.every((system) => ["keywords", "embedder", "reranker"].includes(system));
if (!flags.data || !known || !FORMS.includes(flags.form as Form)) {
  console.error(USAGE);
  process.exit(2);
}

if (flags.set !== "longmemeval") {
  const histories = readLocomo(flags.data);
  const categories = [
    ...new Set(histories.flatMap(({ questions }) => questions.map(({ category }) => category))),
  ].sort();
  await table(histories, 10, ["LoCoMo, evidence recall@10", "Questions", "All", ...categories], (answers) => [
    String(answers.length),
    evidenceRecall(answers),
    ...categories.map((category) =>
      evidenceRecall(answers.filter(({ question }) => question.category === category)),
    ),
  ]);
}
if (flags.set !== "locomo") {
  const heads = ["LongMemEval-S, evidence sessions in the top 5", "Any", "All"];
  await table(readLongMemEval(flags.data), RESULTS_FOR_SESSIONS, heads, (answers) =>
    (["some", "every"] as const).map((quantifier) => {
      const found = answers.filter(({ question, labels }) => {
        const sessions = [...new Set(labels)].slice(0, 5);
        return question.evidence[quantifier]((session) => sessions.includes(session));
      });
      return `${found.length} of ${answers.length}`;
    }),
  );
}

async function table(
  all: History[],
  limit: number,
  heads: string[],
  cells: (answers: Answer[]) => string[],
): Promise<void> {
  const histories = all.slice(0, Number(flags.first ?? all.length));
  const row = (texts: string[]): void => console.log(`| ${texts.join(" | ")} |`);
  row(heads);
  row(heads.map(() => "---"));
  row(["Plain FTS5", ...cells(histories.flatMap((history) => askPlainFts(history, limit)))]);
  for (const system of systems) {
    const options = await optionsFor(system);
    const answers: Answer[] = [];
    for (const history of histories)
      answers.push(...(await ask(history, flags.form as Form, limit, options)));
    const models = [options.embedder, options.reranker].flatMap((model) => Object(model).name ?? []);
    row([`Hardwon, ${models.join(" and ") || "no model"}`, ...cells(answers)]);
  }
  console.log();
}

async function optionsFor(system: string): Promise<OpenOptions> {
  const { embedder, reranker } = await chooseRetrieval(
    {
      embedder: system === "keywords" ? "none" : flags.embedder ? { local: flags.embedder } : "local",
      reranker: system === "reranker" ? "local" : "none",
    },
    settingsSchema.parse({}),
  );
  return {
    embedder: embedder && cachedEmbedder(embedder, flags.cache),
    reranker: reranker && cachedReranker(reranker, flags.cache),
  };
}

function evidenceRecall(answers: Answer[]): string {
  const shares = answers.map(
    ({ question, labels }) =>
      question.evidence.filter((turn) => labels.includes(turn)).length / question.evidence.length,
  );
  return ((100 * shares.reduce((sum, share) => sum + share, 0)) / shares.length).toFixed(1);
}
