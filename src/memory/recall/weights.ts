/** Every number that ranking was tuned by. `npm run bench:recall` measures a change to any of them. */
export const WEIGHTS = {
  /** What a term of the query counts for, beside an ordinary word that is as rare. */
  term: { name: 0.3, dateWord: 0.3, phrasing: 0.6 },
  /** What a word of like meaning counts for, beside the word itself. */
  related: 0.5,
  /** How much of a match passes to a turn from those around it. Two turns away is the same speaker, as a rule. */
  context: { question: 0.8, before: 0.2, after: 0.4, twoBefore: 0.5, twoAfter: 0.25 },
  /** What a term adds each further time that it turns up in those turns. */
  repeat: 0.2,
  /** The terms of the whole conversation, beside those of the turn. */
  conversation: 0.45,
  /** Closeness of meaning beside matching words, and what passes of it from the turns around. */
  meaning: { own: 0.75, question: 0.4, before: 0.1, after: 0.1, conversation: 0.3 },
  /** Each multiplies the whole. */
  factor: {
    other_speaker: 0.6,
    other_date: 0.65,
    answers_when: 1.3,
    answers_who_or_where: 1.25,
    tells_time: 1.1,
    first_person: 1.1,
    opens_conversation: 1.2,
    asks: 0.9,
    assistant: 0.8,
    tool_output: 0.7,
  },
  /** The number of terms in a remark of ordinary length, and the powers by which length tells. */
  length: { ordinary: 16, dilution: 0.15, substance: 0.1 },
};
