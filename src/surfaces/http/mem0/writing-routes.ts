import type { Hono } from "hono";
import { z } from "zod";
import { HardwonError } from "../../../core/errors.ts";
import { originalId } from "../../../memory/index.ts";
import type { InputOf } from "../../../operations/catalogue.ts";
import { retract } from "../../../operations/contracts/index.ts";
import { authorise } from "../../../operations/invoke.ts";
import type { Operations } from "../../../sdk/bind-operations.ts";
import type { Authenticated } from "../authenticate.ts";
import { readFilters } from "./filters.ts";
import { listSelected } from "./find-memories.ts";
import { entityFields, id, readRequest } from "./read-request.ts";
import { current, type Mem0Request, memoryOf, wantsBareList } from "./reading-routes.ts";

const metadata = z.record(z.string(), z.unknown()).optional();
const time = z.union([z.string(), z.number()]).optional();
const batch = {
  memories: z.array(z.object({ memory_id: id, text: z.string().optional(), metadata })).max(1000),
};

export function addWritingRoutes(app: Hono<Authenticated>): void {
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
