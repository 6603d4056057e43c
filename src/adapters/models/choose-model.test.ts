import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { afterEach, describe, expect, it, vi } from "vitest";
import { modelServer } from "../../../test/support/model-server.ts";
import { openContext, openMemory } from "../../../test/support/open-memory.ts";
import { probeModel } from "../../memory/model/probe-model.ts";
import { chooseModel } from "./choose-model.ts";

const ask = async (option) =>
  (await chooseModel(option, {})).complete({ system: "Be brief.", prompt: "Hello", max_output_tokens: 50 });

afterEach(() => vi.unstubAllEnvs());

describe.each([
  ["openai-compatible", "/v1/chat/completions", { authorization: "Bearer k1" }],
  ["anthropic", "/v1/messages", { "x-api-key": "k1" }],
])("an %s endpoint", (provider, path, headers) => {
  it("is sent the key and the options, and its reply is read", async () => {
    const server = await modelServer({ text: "Hi", tokens: 42, cut_off: true });
    const reply = await ask({ ...server.model, provider, api_key: "k1", extra_body: { seed: 7 } });
    expect(reply).toEqual({ text: "Hi", tokens: 42, input_tokens: 32, cut_off: true });
    expect(server.requests).toMatchObject([
      { path, headers, body: { model: "tiny", max_tokens: 50, seed: 7 } },
    ]);
  });

  it("is never sent a vendor's key from the environment", async () => {
    for (const variable of ["OPENAI_API_KEY", "ANTHROPIC_API_KEY"]) vi.stubEnv(variable, "vendor-key");
    const server = await modelServer("Hi");
    await ask({ ...server.model, provider });
    expect(JSON.stringify(server.requests)).not.toContain("vendor-key");
  });

  it("is left alone for as long as Retry-After asks", async () => {
    const server = await modelServer({ status: 429, headers: { "retry-after": "1" } }, "Hi");
    expect((await ask({ ...server.model, provider })).text).toBe("Hi");
    expect(server.requests[1].at - server.requests[0].at).toBeGreaterThan(990);
  });

  it.each([
    [{ status: 500 }, "busy", 3],
    [{ status: 429, headers: { "retry-after": "3600" } }, "busy", 1],
    [{ status: 401 }, "unauthorised", 1],
    [{ status: 404 }, "unknown_model", 1],
    [{ status: 400 }, "refused", 1],
    [{ status: 307, headers: { location: "/elsewhere" } }, "refused", 1],
  ])("that answers %j fails as %s after %i requests", async (step, failure, requests) => {
    const server = await modelServer(step);
    await expect(ask({ ...server.model, provider })).rejects.toMatchObject({ code: "model_failed", failure });
    expect(server.requests).toHaveLength(requests);
  });

  it("that hangs is given up", async () => {
    const server = await modelServer({ hang: true });
    await expect(ask({ ...server.model, provider, timeout_ms: 50 })).rejects.toMatchObject({
      failure: "timed_out",
    });
  });
});

it("keeps a key that the server repeats out of the error", async () => {
  const server = await modelServer({ status: 401, message: "Nobody has marmalade-sandwich" });
  await expect(ask({ ...server.model, api_key: "marmalade-sandwich" })).rejects.toThrow(
    /Nobody has (?!marmalade)/,
  );
});

it("takes an AI SDK model, bare or with limits", async () => {
  const server = await modelServer("Hi");
  const model = createOpenAICompatible({ name: "mine", baseURL: server.model.base_url })("tiny");
  expect((await ask(model)).text).toBe("Hi");
  const deaf = { modelId: "deaf", doGenerate: () => new Promise(() => undefined) };
  await expect(ask({ model: deaf, timeout_ms: 20 })).rejects.toMatchObject({ failure: "timed_out" });
});

it.each([
  ["gpt", "must be an object"],
  [{ name: "tiny" }, "base_url: required"],
  [{ name: "tiny", base_url: "localhost:11434" }, "http or https"],
  [{ name: "tiny", baseUrl: "http://localhost" }, "did you mean base_url"],
])("refuses the model %j", async (option, cause) => {
  await expect(chooseModel(option, {})).rejects.toThrow(cause);
});

describe("the probe", () => {
  const FACTS = JSON.stringify([{ entity: "billing service", predicate: "port", value: 8443 }]);
  const probe = async (model) => probeModel(await openContext({ settings: { model } }));

  it.each([
    ["json_mode", { json_mode: true }, {}, ({ body }) => (body.response_format ? "" : FACTS)],
    ["json_mode", {}, { json_mode: true }, ({ body }) => (body.response_format ? FACTS : "")],
    ["extra_body.think", { extra_body: { think: false } }, {}, ({ body }) => ("think" in body ? "" : FACTS)],
    [
      "extra_body.think",
      {},
      { extra_body: { think: false } },
      ({ body }) => (body.think === false ? FACTS : { text: "", reasoning: "Hm" }),
    ],
  ])("names %s when %j fails and %j works", async (setting, failing, working, script) => {
    const { model } = await modelServer(script);
    expect(await probe({ ...model, ...failing })).toMatchObject({ ok: false, setting });
    expect(await probe({ ...model, ...working })).toMatchObject({ ok: true });
  });

  it("names base_url when the server has gone", async () => {
    const server = await modelServer(FACTS);
    await server.close();
    expect(await probe({ ...server.model, max_retries: 0 })).toMatchObject({
      ok: false,
      setting: "base_url",
    });
  });
});

describe("a reasoning model behind a gateway", () => {
  const reasoning = ({ body }) => {
    if ("max_tokens" in body)
      return { status: 400, message: "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'." };
    return "temperature" in body ? { status: 400, message: "'temperature' does not support 0." } : "Hi";
  };

  it("is asked again without what it refuses, and from then on rightly at once", async () => {
    const server = await modelServer(reasoning);
    const model = await chooseModel(server.model, {});
    const request = { system: "Be brief.", prompt: "Hello", max_output_tokens: 50 };
    expect([await model.complete(request), await model.complete(request)]).toMatchObject([
      { text: "Hi" },
      { text: "Hi" },
    ]);
    expect(server.requests).toHaveLength(4);
    expect(server.requests[3].body.max_completion_tokens).toBe(50);
  });

  it("is still sent what extra_body names, and its refusal is reported", async () => {
    const server = await modelServer(reasoning);
    await expect(ask({ ...server.model, extra_body: { temperature: 0.2 } })).rejects.toThrow("temperature");
  });

  it.each(["", "/", "/chat/completions"])("is reached at Azure's URL that ends in %j", async (ending) => {
    const server = await modelServer("Hi");
    await ask({ name: "o4", base_url: `${server.model.base_url}${ending}?api-version=1`, api_key: "k1" });
    expect(server.requests).toMatchObject([
      { path: "/v1/chat/completions?api-version=1", headers: { "api-key": "k1" } },
    ]);
  });
});

it("passes on Anthropic's own reason for refusing max_tokens", async () => {
  const { model } = await modelServer(({ body }) => ({
    status: 400,
    message: body.max_tokens ? "max_tokens: too many for this model" : "max_tokens: Field required",
  }));
  await expect(ask({ ...model, provider: "anthropic", api_key: "k1" })).rejects.toThrow("too many");
});

it("goes through HTTP_PROXY, but not to a server on this machine", async () => {
  const [proxy, local] = [await modelServer("By proxy"), await modelServer("Direct")];
  for (const name of ["http_proxy", "no_proxy", "NO_PROXY"]) vi.stubEnv(name, "");
  vi.stubEnv("HTTP_PROXY", new URL(proxy.model.base_url).origin);
  expect((await ask({ name: "tiny", base_url: "http://model.invalid/v1" })).text).toBe("By proxy");
  expect((await ask(local.model)).text).toBe("Direct");
  expect(proxy.requests).toMatchObject([{ path: "http://model.invalid/v1/chat/completions" }]);
});

it.each([
  [4000, "failed"],
  [32_000, "done"],
])("with a context of %i tokens, a long text's extraction is %s", async (context, extraction) => {
  const { model } = await modelServer(({ body }) => ({
    text: "[]",
    tokens: Math.min(context, Math.round(JSON.stringify(body.messages).length / 4.5)),
  }));
  const memory = await openMemory({ model });
  const result = await memory.retain({
    text: "The billing service is deployed on each Friday. ".repeat(490),
  });
  expect(result.extraction).toBe(extraction);
  expect(JSON.stringify(result.warnings ?? []).includes("cut the prompt")).toBe(extraction === "failed");
});
