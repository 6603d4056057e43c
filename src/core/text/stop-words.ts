/** English words that carry grammar and no topic, as they read once a contraction's ending is dropped. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a an the this that these those some any each every both either neither such other another
   i me my mine myself we us our ours ourselves you your yours yourself yourselves
   he him his himself she her hers herself it its itself they them their theirs themselves
   am is are was were be been being do does did doing done have has had having
   can cannot could shall should will would might must
   what which who whom whose when where why how
   and or but nor if then than so because as while although though whether
   of to in on at by for with from into onto about over under up down out off through during between
   before after again there here also just very too not no only own same more most much many`.split(/\s+/),
);
