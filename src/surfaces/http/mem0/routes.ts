import { Hono, type Context as RequestContext } from "hono";
import { z } from "zod";
import { HardwonError } from "../../../core/errors.ts";
import { originalId } from "../../../memory/index.ts";
import type { InputOf, OutputOf } from "../../../operations/catalogue.ts";
import { retract } from "../../../operations/contracts/index.ts";
import { authorise } from "../../../operations/invoke.ts";
import type { Operations } from "../../../sdk/bind-operations.ts";
import { type Authenticated, operationsOf } from "../authenticate.ts";
import { listSelected, readFilters, searchSelected } from "./find-memories.ts";
import { type Mem0Memory, toMem0 } from "./mem0-memory.ts";
import { entityFields, id, readRequest, unsupported } from "./read-request.ts";

/** The routes that mem0's clients call. They only translate: roles and rules are the operations' own. */
export function mem0Routes(): Hono<Authenticated> {
  const app = new Hono<Authenticated>();
  // The Python client needs both ids. Given an email address, the clients would report it to their analytics.
  app.get("/v1/ping/", (request) =>
    request.json({
      status: "ok",
      org_id: request.get("caller").tenant,
      project_id: "hardwon",
      user_email: null,
    }),
  );
  addWritingRoutes(app);
  addReadingRoutes(app);
  for (const path of ["/v1/*", "/v2/*", "/v3/*", "/api/v1/*"]) {
    app.all(path, ({ req }) => {
      throw unsupported(
        `mem0's ${req.method} ${req.path}`,
        "It supports add, search, get, list, update, history and delete.",
      );
    });
  }
  return app;
}

type Mem0Request = RequestContext<Authenticated>;

const amount = z.coerce.number().int().min(1);
const selecting = {
  ...entityFields,
  filters: z.unknown().default({}),
  metadata: z.record(z.string(), z.unknown()).optional(),
  latest_only: z.boolean().default(false),
  output_format: z.string().optional(),
};

function addReadingRoutes(app: Hono<Authenticated>): void {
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

function memoryOf(request: Mem0Request): Operations {
  return operationsOf(request.get("caller").runtime);
}

/** Clients from before `/v3` get a bare list unless they ask for the newer form. */
function wantsBareList({ req }: Mem0Request, output_format: string | undefined): boolean {
  return !req.path.startsWith("/v3/") && output_format !== "v1.1";
}

async function current(memory: Operations, id: string): Promise<Mem0Memory> {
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

const metadata = z.record(z.string(), z.unknown()).optional();
const time = z.union([z.string(), z.number()]).optional();
const batch = {
  memories: z.array(z.object({ memory_id: id, text: z.string().optional(), metadata })).max(1000),
};

function addWritingRoutes(app: Hono<Authenticated>): void {
  app.on("POST", ["/v1/memories/", "/v3/memories/add/"], add);

  app.put("/v1/memories/:id/", async (request) => {
    const { timestamp, ...changes } = await readRequest(request.req, {
      text: z.string().optional(),
      metadata,
      timestamp: time,
    });
    const revised = await memoryOf(request).memoryRevise({
      id: request.req.param("id"),
      ...changes,
      observation_date: timestamp?.toString(),
    });
    return request.json(await current(memoryOf(request), revised.id));
  });
  app.put("/v1/batch/", async (request) => {
    const { memories } = await readBatch(request);
    for (const { memory_id, ...changes } of memories)
      await memoryOf(request).memoryRevise({ id: memory_id, ...changes });
    return request.json({ message: `Updated ${memories.length} memories.` });
  });

  app.delete("/v1/memories/:id/", async (request) => {
    // Retraction always takes along what was drawn from a memory.
    await readRequest(request.req, { delete_linked: z.string().optional() });
    await current(memoryOf(request), request.req.param("id"));
    return request.json(await retractAll(memoryOf(request), [request.req.param("id")]));
  });
  app.delete("/v1/batch/", async (request) =>
    request.json(
      await retractAll(
        memoryOf(request),
        (await readBatch(request)).memories.map(({ memory_id }) => memory_id),
      ),
    ),
  );
  app.delete("/v1/memories/", async (request) =>
    deleteOwned(request, await readRequest(request.req, entityFields)),
  );
  app.delete("/v2/entities/:type{(?:user|agent|app|run)}/:name/", (request) =>
    deleteOwned(request, { [`${request.req.param("type")}_id`]: request.req.param("name") }),
  );
}

async function add(request: Mem0Request): Promise<Response> {
  const { output_format, observation_datetime, filters, ...given } = await readRequest(request.req, {
    ...entityFields,
    filters: z.strictObject(entityFields).optional(),
    messages: z.unknown(),
    metadata,
    infer: z.boolean().optional(),
    timestamp: time,
    observation_date: time,
    observation_datetime: time,
    output_format: z.string().optional(),
  });
  const input = { observation_date: observation_datetime, ...filters, ...given };
  requireEntity(input);
  const added = await memoryOf(request).addMemory(input as InputOf<"add_memory">);
  const results = added.results.map((result) => ({ ...result, data: { memory: result.memory } }));
  if (wantsBareList(request, output_format)) return request.json(results);
  return request.json({
    status: "SUCCEEDED",
    event_id: results[0]?.id ?? null,
    results,
    warnings: added.warnings,
  });
}

/** Every id is looked up first, so that a wrong one changes nothing. */
async function readBatch(request: Mem0Request): Promise<z.output<z.ZodObject<typeof batch>>> {
  const given = await readRequest(request.req, batch);
  for (const { memory_id } of given.memories) await current(memoryOf(request), memory_id);
  return given;
}

async function deleteOwned(request: Mem0Request, entities: Record<string, unknown>): Promise<Response> {
  authorise(request.get("caller").runtime, retract);
  requireEntity(entities);
  const ids: string[] = [];
  for await (const found of listSelected(memoryOf(request), readFilters(entities))) ids.push(found.id);
  return request.json(await retractAll(memoryOf(request), ids));
}

async function retractAll(memory: Operations, ids: readonly string[]): Promise<{ message: string }> {
  for (const each of ids) await memory.retract({ id: originalId(each) });
  return { message: `${ids.length === 1 ? "Memory" : `${ids.length} memories`} deleted successfully.` };
}

function requireEntity(fields: Record<string, unknown>): void {
  const names = Object.keys(entityFields);
  if (names.some((name) => fields[name] !== undefined)) return;
  throw new HardwonError(
    "invalid_input",
    "The request names no owner.",
    `Give at least one of ${names.join(", ")}.`,
  );
}
