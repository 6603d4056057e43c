import { foundation } from "./001-foundation.ts";
import { projects } from "./002-projects.ts";
import { memories } from "./003-memories.ts";
import { runs } from "./004-runs.ts";
import { facts } from "./005-facts.ts";
import { extractions } from "./006-extractions.ts";
import { cases } from "./007-cases.ts";
import { lessons } from "./008-lessons.ts";
import { outcomes } from "./009-outcomes.ts";
import { changes } from "./010-changes.ts";
import { summaries } from "./011-summaries.ts";
import { erasures } from "./012-erasures.ts";
import { tokens } from "./013-tokens.ts";
import { deliveries } from "./014-deliveries.ts";
import { postgresSearch } from "./015-postgres-search.ts";
import { learners } from "./016-learners.ts";
import { users } from "./017-users.ts";
import { sessionNotes } from "./018-session-notes.ts";
import { precedents } from "./019-precedents.ts";
import { excerpts } from "./020-excerpts.ts";
import { traces } from "./021-traces.ts";
import { pruning } from "./022-pruning.ts";
import type { Migration } from "./schema.ts";

/** In order. A released migration never changes: a change to the format is a new one at the end. */
export const MIGRATIONS: readonly Migration[] = [
  foundation,
  projects,
  memories,
  runs,
  facts,
  extractions,
  cases,
  lessons,
  outcomes,
  changes,
  summaries,
  erasures,
  tokens,
  deliveries,
  postgresSearch,
  learners,
  users,
  sessionNotes,
  precedents,
  excerpts,
  traces,
  pruning,
];

/** A store's format version is the number of migrations that it has had. */
export const FORMAT_VERSION = MIGRATIONS.length;
