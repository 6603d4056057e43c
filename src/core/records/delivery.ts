import type { Environment } from "./environment.ts";
import type { Offer } from "./exposure.ts";

/** The budget of a briefing, unless the caller sets another. */
export const BRIEFING_TOKENS = 1200;

/** How many lessons answer one question, unless the caller asks for more. */
export const DEFAULT_LIMIT = 3;

/** Why something was put before an agent: its context began, or it met a prompt, a call, a failure or a file. */
export const OCCASIONS = ["briefing", "prompt", "caution", "denial", "failure", "repeat", "edit"] as const;
export type Occasion = (typeof OCCASIONS)[number];

export const ITEM_KINDS = [
  "lesson",
  "open_item",
  "change",
  "know_how",
  "recap",
  "memory",
  "session",
  "precedent",
] as const;

export interface DeliveredItem {
  kind: (typeof ITEM_KINDS)[number];
  id: string;
  version?: number | undefined;
}

/** What was chosen for one occasion. */
interface Choice {
  occasion: Occasion;
  items: DeliveredItem[];
  /** How many more applied, and found no room. */
  omitted: number;
  /** The lessons among `items`, and those that were kept from the session. */
  offers: Offer[];
}

/** A choice with the words for the agent, and all that its receipt will hold. */
export interface Guidance extends Choice {
  /** Empty when there is nothing to say. */
  text: string;
  /** The prompt, call or error that was matched. */
  query: string;
  blocked: string[];
  /** The precedents that applied, and that a trial kept from the session. */
  held_out?: string[] | undefined;
  environment: Environment;
}

/** A choice that reached a session. It holds ids only, so erasing a lesson or a memory leaves no words here. */
export interface Delivery extends Choice {
  receipt: string;
  session_id: string;
  project_id: string | null;
  at: string;
}

/** A maintainer's choice. A pin holds for every version of its lesson; enforcement only for the one that was read. */
export type LessonMark =
  { mark: "pinned"; lesson_id: string } | { mark: "enforced"; lesson_id: string; version: number };

/** Opens a denial. Transcript readers know by it that the call never ran, however the host reports that. */
export const DENIAL_HEADING = "This call was not run. A maintainer chose to enforce this lesson:";
