import type { Memory } from "../../core/records/memory.ts";
import { isReply } from "../facts/draw-facts.ts";

/** Whether a message is a user's own, or a note that the application keeps about them. */
export function isUsersOwn(memory: Pick<Memory, "kind" | "origin" | "role" | "user_id">): boolean {
  return memory.kind === "episode" && memory.user_id !== null && memory.origin !== "tool" && !isReply(memory);
}
