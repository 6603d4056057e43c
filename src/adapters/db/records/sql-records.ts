import type { SqlScope } from "../sql-scope.ts";

/** The base of each set of records. Every query in a subclass filters by `scope.tenant`. */
export abstract class SqlRecords {
  protected readonly scope: SqlScope;

  constructor(scope: SqlScope) {
    this.scope = scope;
  }
}
