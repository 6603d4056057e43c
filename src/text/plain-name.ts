/** One spelling for the name of a class of task: `db-migration`, `DB_Migration` and `dbMigration` are "db migration". */
export function plainName(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[\s_-]+/g, " ")
    .trim()
    .toLowerCase();
}

/** The ASCII words and numbers of an identifier, in lower case: `HTTPError404` is "http error 404". */
export function wordsOfName(name: string): string {
  return name
    .replace(/([a-z])(?=[A-Z\d])|([A-Z])(?=[A-Z][a-z]|\d)/g, "$& ")
    .replace(/[^A-Za-z\d]+/g, " ")
    .trim()
    .toLowerCase();
}
