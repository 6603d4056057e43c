import type { Model, ModelRequest } from "../../src/core/ports/model.ts";

/** Text is sent as it is, an Error is thrown, and any other value is sent as JSON. */
export type ScriptedReply = string | Error | object | ((request: ModelRequest) => unknown);

export interface ScriptedModel extends Model {
  /** All that it was asked, in order. */
  requests: ModelRequest[];
}

/** A model for `open({ model })` that gives `replies` in order, and then the last one for ever. */
export function scriptedModel(...replies: ScriptedReply[]): ScriptedModel {
  const requests: ModelRequest[] = [];
  return {
    name: "scripted",
    requests,
    async complete(request) {
      const step = replies[Math.min(requests.length, replies.length - 1)];
      requests.push(request);
      const reply = typeof step === "function" ? await step(request) : step;
      if (reply instanceof Error) throw reply;
      return { text: typeof reply === "string" ? reply : JSON.stringify(reply), tokens: 100 };
    },
  };
}
