import type { PrecedentFilter } from "../../core/ports/precedent-records.ts";
import type { Viewer } from "../../core/records/owner.ts";
import type { PrecedentCue, StoredPrecedent } from "../../core/records/precedent.ts";
import { compareText } from "../../core/wording.ts";
import type { PrecedentRow } from "./tables.ts";

// Plain SQL that both databases take, so that the hooks' lean reader finds just what the store does.

export type Statement = [sql: string, parameters: unknown[]];
export type FoundRow = PrecedentRow & Record<"shown" | "helped" | "failed" | "overruled", number>;

interface Reader {
  tenant: string;
  viewer?: Viewer;
}

const ROWS_PER_CUE = 30;

const usesWhere = (condition: string): string =>
  `(select count(*) from precedent_uses where precedent_id = p.id and arm = 'shown' and ${condition})`;

/** `cross join` holds SQLite to this order of tables, in which each is reached by its key. */
const OVERRULED = `(select count(*) from derivations d cross join lessons l
  where d.tenant = p.tenant and d.source_id = p.memory_id and l.tenant = p.tenant and l.id = d.derived_id
  and l.project_id is not null and l.status in ('rejected', 'rolled_back', 'demoted'))`;
const VISIBLE = `not exists (select 1 from derivations d cross join memories m
  where d.tenant = p.tenant and d.derived_id = p.id and m.id = d.source_id and m.state <> 'visible')`;

/** The newest precedents that meet a condition on `p`, with what has become of each. */
export function newest([condition, parameters]: Statement, limit: number): Statement {
  const sql = `select p.*, ${usesWhere("true")} as shown, ${usesWhere("outcome = 'helped'")} as helped,
    ${usesWhere("outcome = 'failed'")} as failed, ${OVERRULED} as overruled
    from precedents p where ${condition} and ${VISIBLE} order by observed_at desc limit ?`;
  return [sql, [...parameters, limit]];
}

/** The condition that `p` is in sight and fits the filter. */
export function matching(
  { tenant, viewer }: Reader,
  { key, ...filter }: PrecedentFilter & { wording?: string },
): Statement {
  const { id, run_id, project_id, user_id, ending, wording } = filter;
  const columns = { tenant, id, run_id, project_id, user_id, diagnostic: key, ending, wording };
  const given = Object.entries(columns).filter(([, value]) => value !== undefined);
  const terms = given.map(([column, value]) => `p.${column} ${value === null ? "is null" : "= ?"}`);
  const values = given.flatMap(([, value]) => value ?? []);
  if (viewer === undefined) return [terms.join(" and "), values];
  return [[...terms, "(p.user_id is null or p.user_id = ?)"].join(" and "), [...values, viewer]];
}

/** The statements behind `PrecedentRecords.find`. Each with a key walks one index, and stops after a few rows. */
export function lookUps(
  reader: Reader,
  project_id: string | null,
  cues: readonly PrecedentCue[],
): Statement[] {
  const where = (filter: Parameters<typeof matching>[1]): Statement =>
    matching(reader, { project_id, ...filter });
  return cues
    .flatMap(({ key, wording }) =>
      key === undefined
        ? [underAnyKey(where({ wording }), reader, wording)]
        : [where({ key, ending: "fixed" }), where({ key, wording })],
    )
    .map((condition) => newest(condition, ROWS_PER_CUE));
}

/** The keys of a wording are found in the index alone, so that no other precedent's row is read. */
function underAnyKey([condition, parameters]: Statement, { tenant }: Reader, wording: string): Statement {
  const keys = "select diagnostic from precedents where tenant = ? and wording = ?";
  return [`${condition} and p.diagnostic in (${keys})`, [...parameters, tenant, wording]];
}

/** Each precedent once, the newest first. */
export function precedentsIn(rows: readonly FoundRow[]): StoredPrecedent[] {
  return [...new Map(rows.map((row) => [row.id, row])).values()]
    .map(fromRow)
    .sort((a, b) => compareText(b.at, a.at) || compareText(a.id, b.id));
}

function fromRow(row: FoundRow): StoredPrecedent {
  const { id, run_id, session_id, project_id, user_id, memory_id, wording, ending, held } = row;
  const columns = { id, run_id, session_id, project_id, user_id, memory_id, wording, ending, held };
  return Object.assign(JSON.parse(row.detail), columns, {
    key: row.diagnostic,
    at: row.observed_at,
    withdrawn: Number(row.withdrawn) === 1,
    overruled: Number(row.overruled) > 0,
    shown: Number(row.shown),
    helped: Number(row.helped),
    failed: Number(row.failed),
  });
}
