import type { Schema } from "./schema.ts";

/** The learners that had read the runs up to the one mark that they shared. */
const READERS_OF_RUNS = ["playbooks", "taboos", "shared", "verdicts"];

/** A lesson records its learner, and each learner has its own marks of how far it has read. */
export async function learners(schema: Schema): Promise<void> {
  await schema.run(
    `alter table lessons add column ${schema.typed("learner_name text")}`,
    `alter table lessons add column ${schema.typed("learner_version text")}`,
    ...READERS_OF_RUNS.map(
      (learner) => `insert into state (tenant, actor, name, value)
        select tenant, actor, replace(name, 'cases.revision', 'runs_read:${learner}'), value
        from state where name like 'cases.revision%'`,
    ),
    // A mark that lists drafts is ahead of what has surely reached the gate, so those messages are read again.
    `update state set name = replace(name, 'corrections.', 'messages_read:corrections:'),
       value = replace(replace(value, '{"sequence":', ''), ',"drafted":[]}', '')
     where name like 'corrections.%' and value like '{"sequence":%,"drafted":[]}'`,
    "delete from state where name like 'cases.revision%' or name like 'corrections.%'",
  );
}
