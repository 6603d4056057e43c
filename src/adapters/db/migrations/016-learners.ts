import type { Schema } from "./schema.ts";

/** The learners of format 15, which shared one mark of how far the runs were read. */
const LEARNERS = ["playbooks", "taboos", "shared", "verdicts", "reverts", "recurring-facts", "narrowing"];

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
    // What people said is read again, by a learner that finds more in it.
    "delete from state where name like 'cases.revision%' or name like 'corrections.%'",
  );
}
