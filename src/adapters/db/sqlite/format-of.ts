import { CompiledQuery } from "kysely";
import { sizesOf } from "./open-file.ts";
import type { SqliteConnection } from "./sqlite-connection.ts";
import { corruptStore } from "./sqlite-errors.ts";

/** "HWON", in the file's header. */
export const APPLICATION_ID = 0x48574f4e;

interface Header {
  application: number;
  version: number;
  objects: number;
  page_size: number;
  page_count: number;
}

const READ_HEADER = CompiledQuery.raw(`
  select application_id as application, user_version as version, page_size, page_count,
    (select count(*) from sqlite_schema) as objects
  from pragma_application_id, pragma_user_version, pragma_page_size, pragma_page_count`);

/** The file's format version, or 0 for an empty database. Throws `store_corrupt` if it is cut off or another program's. */
export async function formatOf(connection: SqliteConnection): Promise<number> {
  const { name, memory } = connection.file;
  const [header] = (await connection.executeQuery<Header>(READ_HEADER)).rows;
  if (header?.application === APPLICATION_ID) {
    if (!memory && endsWithinLastPage(name, header)) throw corruptStore(name, "it is cut off");
    return header.version;
  }
  if (header?.objects === 0) return 0;
  throw corruptStore(name, "it holds another program's tables");
}

/** SQLite notices a missing page, but reads the missing end of one as zeros. While there is a log, that may hold it. */
function endsWithinLastPage(path: string, { page_size, page_count }: Header): boolean {
  const { store, log } = sizesOf(path);
  const missing = page_size * page_count - store;
  return log === 0 && missing > 0 && missing < page_size;
}
