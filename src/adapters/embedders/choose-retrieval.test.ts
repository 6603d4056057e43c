import { createHash } from "node:crypto";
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
import { chooseRetrieval } from "./choose-retrieval.ts";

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

test("weights behind a redirect are checked against the hub's digest, and get no token", async () => {
  const files = tinyBert();
  const weights = files["model.safetensors"];
  const network = { body: Buffer.alloc(weights.length), tokens: [] };
  const location = await serve((request, response) => {
    network.tokens.push(request.headers.authorization);
    response.writeHead(200, { etag: `"${"1".repeat(64)}"` }).end(network.body);
  });
  const hub = await serve((request, response) => {
    const name = request.url.replace("/acme/tiny/resolve/main/", "");
    const digest = `"${createHash("sha256").update(weights).digest("hex")}"`;
    if (name === "model.safetensors") response.writeHead(302, { location, "x-linked-etag": digest }).end();
    else response.writeHead(name in files ? 200 : 404).end(files[name]);
  });
  vi.stubEnv("HF_ENDPOINT", hub);
  vi.stubEnv("HF_TOKEN", "for-the-hub");
  vi.stubEnv("HARDWON_MODELS", temporaryFolder());

  await expect(openMemory({ embedder: { local: "acme/tiny" } })).rejects.toThrow("arrived damaged");
  network.body = weights;
  await expectRecallByMeaning({ embedder: { local: "acme/tiny" } });
  expect(network.tokens).toEqual([undefined, undefined]);
});

test("a model is pooled and prompted as its files say, and its vectors are then kept apart", async () => {
  async function embedderWith(name, content) {
    const folder = temporaryFolder({ ...tinyBert(), [name]: JSON.stringify(content) });
    return (await chooseRetrieval({ embedder: { folder } }, {})).embedder;
  }
  const signs = async (embedder, text, purpose) =>
    Array.from((await embedder.embed([text], purpose))[0], (value) => Math.sign(value) + 0);

  const first = await embedderWith("1_Pooling/config.json", { pooling_mode_cls_token: true });
  expect(await signs(first, "heron", "document")).toEqual([0, 0, 0, 0]);
  expect(first.name).toMatch(/\+cls$/);

  const prompted = await embedderWith("config_sentence_transformers.json", {
    prompts: { query: "invoice " },
  });
  expect(await signs(prompted, "heron", "document")).toEqual([1, -1, 0, 0]);
  expect(await signs(prompted, "heron", "query")).toEqual([1, -1, 1, -1]);

  await expect(embedderWith("1_Pooling/config.json", { pooling_mode: "weightedmean" })).rejects.toThrow(
    "weightedmean",
  );
});

test("an endpoint's limits on a batch and on a text cost no memory its vector", async () => {
  const toy = toyEmbedder("toy", [/heron|wildlife/]);
  const url = await serve(async (request, response) => {
    const { input } = await json(request);
    const isTaken = input.length <= 32 && input.every((text) => text.trim() !== "" && text.length <= 600);
    const status = request.url !== "/embeddings?api-version=1" ? 404 : isTaken ? 200 : 413;
    const data = (await toy.embed(input, "document")).map((embedding) => ({ embedding }));
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify({ data }));
  });
  const memory = await openMemory({ embedder: { base_url: `${url}?api-version=1`, name: "toy" } });
  const texts = [`heron ${"and so on ".repeat(300)}`, ...Array.from({ length: 70 }, (_, n) => `row ${n}`)];
  const messages = texts.map((content) => ({ role: "user", content }));

  await memory.retain({ messages, infer: false });
  const { results, warnings } = await memory.recall({ query: "wildlife ".repeat(200) });
  expect([results[0].text.slice(0, 5), warnings]).toEqual(["heron", undefined]);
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
