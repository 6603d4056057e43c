/** One spelling for the name of a class of task: `db-migration`, `DB_Migration` and `dbMigration` are "db migration". */
export function plainName(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[\s_-]+/g, " ")
    .trim()
    .toLowerCase();
}
