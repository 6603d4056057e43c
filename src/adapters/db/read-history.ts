import { type Excerpt, type History, withdrawalsOf } from "../../core/records/excerpt.ts";
import type { Owner } from "../../core/records/owner.ts";
import { WRONG_OUTCOMES } from "../../core/records/run.ts";

/** Runs a statement that has a `?` for each parameter. */
type Select = <Row>(statement: string, parameters: unknown[]) => Promise<Row[]>;

type Row = Omit<Excerpt, "terms" | "details"> & { terms: string; details: string };

const COLUMNS = `excerpts.kind, excerpts.text, terms, details, memory_id, excerpts.session_id,
  excerpts.observation_date, origin`;
const VISIBLE = "cross join memories where memories.id = memory_id and state = 'visible'";
const OWN = "excerpts.tenant = ? and excerpts.project_id = ? and excerpts.user_id = ?";
/** A verdict may come long after the run was read, so it is looked up each time. */
const NOT_JUDGED_WRONG = `not exists (select 1 from run_events cross join runs
  where run_events.memory_id = excerpts.memory_id and runs.id = run_id
    and outcome in (${WRONG_OUTCOMES.map((outcome) => `'${outcome}'`)}))`;
const NEWEST_FIRST = "excerpts.observation_date desc, sequence desc, slot";

/** The condition that a maintainer has turned down no rule drawn from the memory in `column`. */
export function isNotTurnedDown(table: string, column: string): string {
  return `not exists (select 1 from derivations cross join lessons
    where derivations.tenant = ${table}.tenant and derivations.source_id = ${table}.${column}
      and lessons.tenant = derivations.tenant and lessons.id = derived_id
      and lessons.status in ('rejected', 'rolled_back'))`;
}

/** One asker's history, in SQL that both databases and the hooks' lean reader run, so that all give the same rows. */
export function readHistory(
  select: Select,
  tenant: string,
  owner: Pick<Owner, "project_id" | "user_id">,
): History {
  const [project, user] = [owner.project_id ?? "", owner.user_id ?? ""];

  async function excerpts<Found>(rest: string, parameters: unknown[]): Promise<Found[]> {
    const rows = await select<Row>(`select ${COLUMNS} from excerpts ${VISIBLE} and ${rest}`, parameters);
    return rows.map(({ terms, details, ...row }) => ({
      ...row,
      terms: terms.split(" ").filter(Boolean),
      ...(details !== "" && { details: JSON.parse(details) }),
    })) as Found[];
  }

  /** The user's and nobody's are read apart, so that each comes from the index in order. */
  async function visible<Kind>(kind: Kind, rest: string, parameters: unknown[]): Promise<Excerpt<Kind>[]> {
    const found: Excerpt<Kind>[] = [];
    for (const each of new Set([user, ""])) {
      const statement = `${OWN} and excerpts.kind = ? ${rest}`;
      found.push(...(await excerpts<Excerpt<Kind>>(statement, [tenant, project, each, kind, ...parameters])));
    }
    return found;
  }

  return {
    async latest(kind, limit) {
      const standing = kind === "command" ? `and ${NOT_JUDGED_WRONG}` : "";
      const found = await visible(kind, `${standing} order by ${NEWEST_FIRST} limit ?`, [limit]);
      return found.sort((a, b) => Date.parse(b.observation_date) - Date.parse(a.observation_date));
    },

    async sessionBefore(session_id) {
      const own = [tenant, project, user];
      const [ending] = await excerpts<Excerpt>(
        `${OWN} and excerpts.kind = 'ending' and excerpts.session_id <> ? order by ${NEWEST_FIRST} limit 1`,
        [...own, session_id],
      );
      if (!ending) return [];
      const inOrder = `${OWN} and excerpts.session_id = ?
        and (origin <> 'person' or ${isNotTurnedDown("excerpts", "memory_id")}) order by sequence, excerpts.kind, slot`;
      return excerpts(inOrder, [...own, ending.session_id]);
    },

    async notesWith(terms, limit) {
      if (terms.length === 0) return [];
      const patterns = terms.map((term) => `% ${term} %`);
      const any = terms.map(() => "terms like ?").join(" or ");
      const shared = terms.map(() => "cast(terms like ? as integer)").join(" + ");
      const rest = `and (${any}) and ${isNotTurnedDown("excerpts", "memory_id")}
        order by ${shared} desc, ${NEWEST_FIRST} limit ?`;
      // A user's own notes reach them with their profile, which knows what has been replaced.
      const shelf = [tenant, project, ""];
      return excerpts(`${OWN} and excerpts.kind = 'note' ${rest}`, [
        ...shelf,
        ...patterns,
        ...patterns,
        limit,
      ]);
    },

    async withdrawn() {
      const statement = "select value from state where tenant = ? and name = ?";
      const [row] = await select<{ value: string }>(statement, [tenant, withdrawalsOf(project)]);
      return row ? JSON.parse(row.value) : [];
    },
  };
}
