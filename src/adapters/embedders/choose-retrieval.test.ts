import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { openMemory } from "../../../test/support/open-memory.ts";
import { temporaryFolder } from "../../../test/support/temporary-folder.ts";
import { tinyBert } from "../../../test/support/tiny-bert.ts";
import { toyEmbedder } from "../../../test/support/toy-embedder.ts";
import type { OpenOptions } from "../../index.ts";

afterEach(() => vi.unstubAllEnvs());

async function serve(listener: RequestListener): Promise<string> {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

async function mockHub() {
  const hub = { requests: 0, fault: "none", models: temporaryFolder() };
  const files = tinyBert();
  const url = await serve((request, response) => {
    hub.requests++;
    const name = request.url.replace("/acme/tiny/resolve/main/", "");
    const file = Buffer.from(files[name] ?? "");
    const fault = name === "model.safetensors" ? hub.fault : "none";
    const tags = fault === "damage" ? { "x-repo-commit": "1", etag: `"${"0".repeat(64)}"` } : {};
    response.writeHead(name in files ? 200 : 404, { "content-length": file.length, ...tags });
    if (fault === "cut") response.write(file.subarray(0, 100), () => response.destroy());
    else response.end(file);
  });
  vi.stubEnv("HF_ENDPOINT", url);
  vi.stubEnv("HF_TOKEN", "");
  vi.stubEnv("HARDWON_MODELS", hub.models);
  return hub;
}

async function expectRecallByMeaning(options: OpenOptions) {
  const memory = await openMemory(options);
  for (const text of [`heron ${"and so on ".repeat(20)}`, "invoice"]) await memory.retain({ text });
  expect(await memory.recall({ query: "wildlife" })).toEqual({
    results: [expect.objectContaining({ text: expect.stringContaining("heron") })],
  });
}

test("a hub model is downloaded on request, once and with progress", async () => {
  const hub = await mockHub();
  await (await openMemory()).retain({ text: "heron" });
  expect(hub.requests).toBe(0);

  const onProgress = vi.fn();
  await expectRecallByMeaning({ embedder: { local: "acme/tiny" }, onProgress });
  const size = tinyBert()["model.safetensors"].length;
  expect(onProgress).toHaveBeenCalledWith({
    label: "Downloading acme/tiny/model.safetensors",
    done: size,
    total: size,
  });

  hub.requests = 0;
  await expectRecallByMeaning({ settings: { embedder: { local: "acme/tiny" } } });
  expect(hub.requests).toBe(0);
});

test.each(["cut", "damage"])("a download that meets with %s leaves no weights behind", async (fault) => {
  const hub = await mockHub();
  hub.fault = fault;
  await expect(openMemory({ embedder: { local: "acme/tiny" } })).rejects.toMatchObject({
    code: "unavailable",
  });
  expect(readdirSync(join(hub.models, "acme/tiny")).filter((name) => !name.endsWith(".json"))).toEqual([]);

  hub.fault = "none";
  await expectRecallByMeaning({ embedder: { local: "acme/tiny" } });
});

test("a model is read from a chosen folder, and a missing file is named", async () => {
  await expectRecallByMeaning({ embedder: { folder: temporaryFolder(tinyBert()) } });
  await expect(openMemory({ embedder: { folder: temporaryFolder() } })).rejects.toThrow("has no config.json");
});

test("an OpenAI-compatible endpoint embeds, and a key that it refuses is not repeated", async () => {
  const toy = toyEmbedder("toy", [/heron|wildlife/]);
  const base_url = await serve(async (request, response) => {
    const { input } = await json(request);
    const { authorization } = request.headers;
    const data = (await toy.embed(input, "document")).map((embedding) => ({ embedding }));
    response.writeHead(authorization === "Bearer right-one" ? 200 : 401, {
      "content-type": "application/json",
    });
    response.end(JSON.stringify({ data, error: { message: `Refused ${authorization}` } }));
  });
  await expectRecallByMeaning({ embedder: { base_url, name: "toy", api_key: "right-one" } });

  const refused = await openMemory({ embedder: { base_url, name: "toy", api_key: "wrong-one" } });
  const warnings = JSON.stringify((await refused.retain({ text: "heron" })).warnings);
  expect(warnings).toContain("Refused");
  expect(warnings).not.toContain("wrong-one");
});

test("an endpoint that hangs is named in a warning, and the text is kept", async () => {
  const base_url = await serve(() => undefined);
  const memory = await openMemory({ embedder: { base_url, name: "silent", timeout_ms: 200 } });

  const { warnings } = await memory.retain({ text: "heron" });

  expect(JSON.stringify(warnings)).toContain("silent did not answer within 0.2 s.");
  expect((await memory.recall({ query: "heron" })).results).toHaveLength(1);
});

test("an AI SDK model and a plain object with wrapped vectors embed", async () => {
  const toy = toyEmbedder("toy", [/heron|wildlife/]);
  const embed = async (texts) => ({ embeddings: await toy.embed(texts, "document"), warnings: [] });
  const sdkModel = {
    specificationVersion: "v3",
    provider: "toy",
    modelId: "toy",
    doEmbed: ({ values }) => embed(values),
  };
  await expectRecallByMeaning({ embedder: sdkModel });
  await expectRecallByMeaning({ embedder: { id: "toy", embed } });
});

test.each([
  [{ embedder: "lokal" }, `can't be "lokal"`],
  [{ embedder: { embed: () => [] } }, "has no name"],
  [{ embedder: { local: "../outside" } }, "owner/name"],
  [{ embedder: { base_url: "nowhere", name: "x" } }, "base_url"],
  [{ reranker: 7 }, "this number"],
])("%j is refused with its cause", async (options, cause) => {
  await expect(openMemory(options)).rejects.toMatchObject({
    code: "invalid_input",
    message: expect.stringContaining(cause),
  });
});

test("the default models find and rank by meaning", async ({ skip }) => {
  const models = process.env.TEST_MODELS ?? "";
  const weights = [
    "Xenova/all-MiniLM-L6-v2/onnx/model_quantized.onnx",
    "cross-encoder/ms-marco-MiniLM-L6-v2/model.safetensors",
  ];
  skip(
    !weights.every((file) => existsSync(join(models, file))),
    "Set TEST_MODELS to a folder that holds the default models.",
  );
  vi.stubEnv("HARDWON_MODELS", models);
  const memory = await openMemory({ embedder: "local", reranker: "local" });
  for (const text of ["Peanuts make my throat swell up", "The train leaves at six"])
    await memory.retain({ text });

  const { results, warnings } = await memory.recall({
    query: "Do I have any food allergies?",
    explain: true,
  });
  expect(warnings).toBeUndefined();
  expect(results[0]).toMatchObject({
    text: expect.stringContaining("Peanuts"),
    explanation: { reranker: expect.any(Number) },
  });
});
