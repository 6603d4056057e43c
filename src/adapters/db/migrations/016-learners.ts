import type { Schema } from "./schema.ts";

/** The learners of format 15, which shared one mark of how far the runs were read. */
const LEARNERS = [
  "playbooks",
  "taboos",
  "shared",
  "verdicts",
  "reverts",
  "recurring-facts",
  "corrections",
  "narrowing",
];

/** A lesson records its learner, and each learner has its own marks of how far it has read. */
export async function learners(schema: Schema): Promise<void> {
  await schema.run(
    `alter table lessons add column ${schema.typed("learner_name text")}`,
    `alter table lessons add column ${schema.typed("learner_version text")}`,
    ...LEARNERS.map(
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
