import type { AuditTables } from "./records/audit.ts";
import type { CaseTables } from "./records/cases.ts";
import type { ChangeTables } from "./records/changes.ts";
import type { DatasetTables } from "./records/datasets.ts";
import type { DeliveryTables } from "./records/deliveries.ts";
import type { DerivationTables } from "./records/derivations.ts";
import type { ErasureTables } from "./records/erasures.ts";
import type { ExposureTables } from "./records/exposures.ts";
import type { ExtractionTables } from "./records/extractions.ts";
import type { FactTables } from "./records/facts.ts";
import type { LessonTables } from "./records/lessons.ts";
import type { MemoryTables } from "./records/memories.ts";
import type { ProjectTables } from "./records/projects.ts";
import type { RunTables } from "./records/runs.ts";
import type { SearchTables } from "./records/search.ts";
import type { StateTables } from "./records/state.ts";
import type { SummaryTables } from "./records/summaries.ts";
import type { TokenTables } from "./records/tokens.ts";

/** Times are ISO 8601 text in UTC, flags are 0 or 1, and JSON is text, in both databases. */
export interface Tables
  extends AuditTables,
    DerivationTables,
    StateTables,
    ProjectTables,
    MemoryTables,
    SearchTables,
    RunTables,
    FactTables,
    ExtractionTables,
    CaseTables,
    LessonTables,
    ExposureTables,
    DatasetTables,
    ChangeTables,
    SummaryTables,
    ErasureTables,
    TokenTables,
    DeliveryTables {}
