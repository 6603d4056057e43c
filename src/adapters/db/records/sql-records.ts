import type { SqlScope } from "../sql-scope.ts";

/** The base of each set of records. Every query in a subclass filters by `scope.tenant`. */
export abstract class SqlRecords {
  // Only declared: a field would first be defined as undefined, in every set of every transaction.
  declare protected readonly scope: SqlScope;

  constructor(scope: SqlScope) {
    this.scope = scope;
  }
}
