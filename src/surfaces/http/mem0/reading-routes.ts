import type { Hono, Context as RequestContext } from "hono";
import { z } from "zod";
import { HardwonError } from "../../../core/errors.ts";
import type { OutputOf } from "../../../operations/catalogue.ts";
import type { Operations } from "../../../sdk/bind-operations.ts";
import { type Authenticated, operationsOf } from "../authenticate.ts";
import { readFilters } from "./filters.ts";
import { listSelected, searchSelected } from "./find-memories.ts";
import { type Mem0Memory, toMem0 } from "./mem0-memory.ts";
import { entityFields, readRequest } from "./read-request.ts";

export type Mem0Request = RequestContext<Authenticated>;

const amount = z.coerce.number().int().min(1);
const selecting = {
  ...entityFields,
  filters: z.unknown().default({}),
  metadata: z.record(z.string(), z.unknown()).optional(),
  latest_only: z.boolean().default(false),
  output_format: z.string().optional(),
};

export function addReadingRoutes(app: Hono<Authenticated>): void {
  app.on("POST", ["/v1/memories/search/", "/v2/memories/search/", "/v3/memories/search/"], search);
  app.on("POST", ["/v2/memories/", "/v3/memories/"], list);
  app.get("/v1/memories/", list);
  app.get("/v1/memories/:id/", async (request) =>
    request.json(await current(memoryOf(request), request.req.param("id"))),
  );
  app.get("/v1/memories/:id/history/", async (request) =>
    request.json(historyOf(await memoryOf(request).memoryVersions({ id: request.req.param("id") }))),
  );
  // A write is done by the time that it is answered, so its event has always succeeded.
  app.get("/v1/event/:id/", async (request) => {
    const added = await current(memoryOf(request), request.req.param("id"));
    return request.json({
      id: added.id,
      event_type: "ADD",
      status: "SUCCEEDED",
      results: [added],
      created_at: added.updated_at,
    });
  });
}

export function memoryOf(request: Mem0Request): Operations {
  return operationsOf(request.get("caller").runtime);
}

/** Clients from before `/v3` get a bare list unless they ask for the newer form. */
export function wantsBareList({ req }: Mem0Request, output_format: string | undefined): boolean {
  return !req.path.startsWith("/v3/") && output_format !== "v1.1";
}

export async function current(memory: Operations, id: string): Promise<Mem0Memory> {
  const { versions, retracted_at } = await memory.memoryVersions({ id });
  const last = versions.at(-1);
  if (last && retracted_at === null)
    return { ...toMem0(last), created_at: (versions[0] ?? last).observation_date };
  throw new HardwonError("not_found", `The memory ${id} was deleted.`, "Add it anew.");
}

async function search(request: Mem0Request): Promise<Response> {
  const { query, top_k, limit, threshold, latest_only, output_format, filters, ...narrowing } =
    await readRequest(request.req, {
      ...selecting,
      query: z.string(),
      top_k: amount.max(1000).optional(),
      limit: amount.max(1000).default(10),
      threshold: z.number().min(0).max(1).default(0),
    });
  const wanted = { query, limit: top_k ?? limit, threshold, latestOnly: latest_only };
  const results = await searchSelected(memoryOf(request), readFilters([filters, narrowing]), wanted);
  return request.json(wantsBareList(request, output_format) ? results : { results });
}

async function list(request: Mem0Request): Promise<Response> {
  const { page, page_size, start_date, end_date, latest_only, output_format, filters, ...narrowing } =
    await readRequest(request.req, {
      ...selecting,
      page: amount.optional(),
      page_size: amount.max(1000).default(100),
      start_date: z.string().optional(),
      end_date: z.string().optional(),
    });
  const dated = [start_date && { gte: start_date }, end_date && { lte: end_date }].flatMap((created_at) =>
    created_at ? { created_at } : [],
  );
  const isBare = page === undefined && wantsBareList(request, output_format);
  const first = ((page ?? 1) - 1) * page_size;

  const results: Mem0Memory[] = [];
  let count = 0;
  for await (const found of listSelected(
    memoryOf(request),
    readFilters([filters, narrowing, dated]),
    latest_only,
  )) {
    if (isBare || (count >= first && results.length < page_size)) results.push(found);
    count++;
  }
  const link = (step: number): string =>
    `${request.req.path}?page=${(page ?? 1) + step}&page_size=${page_size}`;
  return request.json(
    isBare
      ? results
      : {
          count,
          next: first + page_size < count ? link(1) : null,
          previous: first > 0 ? link(-1) : null,
          results,
        },
  );
}

function historyOf({ versions, retracted_at }: OutputOf<"memory_versions">): object[] {
  const events = versions.map((version, index) => ({
    id: `${version.id}:added`,
    memory_id: toMem0(version).id,
    input: [{ role: version.role ?? "user", content: version.text }],
    old_memory: versions[index - 1]?.text || null,
    new_memory: version.text || null,
    user_id: version.user_id,
    categories: [],
    event: index === 0 ? "ADD" : "UPDATE",
    metadata: toMem0(version).metadata,
    created_at: version.recorded_at,
    updated_at: version.recorded_at,
  }));
  const last = events.at(-1);
  if (!last || retracted_at === null) return events;
  return [
    ...events,
    {
      ...last,
      id: `${last.memory_id}:deleted`,
      event: "DELETE",
      created_at: retracted_at,
      updated_at: retracted_at,
    },
  ];
}
