/** How long what a session did and said is kept for advising it. */
export const NOTE_LIFETIME_DAYS = 14;

/** One of a person's sentences that is for or against a command, masked. */
export interface SaidNote {
  type: "said";
  at: string;
  text: string;
}

/** A call that ran to its end. It holds digests, and none of the call's words. */
export interface CallNote {
  type: "call";
  at: string;
  call: string;
  /** `null` when it worked. */
  error: string | null;
  /** The commands in it that worked, with a digest in place of each word. */
  worked: string[];
}

/** What later advice in the same session needs to know of one event. */
export type SessionNote = SaidNote | CallNote;

export type NoteOf<Type extends SessionNote["type"]> = Extract<SessionNote, { type: Type }>;
