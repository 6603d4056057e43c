/** Each group is a word and the forms of it that no suffix rule reaches. Forms with two meanings are left out. */
const GROUPS = `become became, begin began begun, blow blew blown, break broke broken, bring brought,
  build built, buy bought, catch caught, child children, choose chose chosen, come came, deal dealt, dig dug,
  draw drew drawn, drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt,
  fight fought, find found, fly flew flown, foot feet, forget forgot forgotten, freeze froze frozen,
  get got gotten, give gave given, go went gone goes, grow grew grown, hang hung, hear heard, hide hid hidden,
  hold held, index indices, keep kept, knife knives, know knew known, lead led, learn learnt, lend lent,
  lose lost, make made, man men, mean meant, meet met, mouse mice, pay paid, ride rode ridden, run ran,
  say said, see saw seen, seek sought, sell sold, send sent, shake shook shaken, shelf shelves, shoot shot,
  show shown, sing sang sung, sit sat, sleep slept, speak spoke spoken, spend spent, stand stood,
  steal stole stolen, stick stuck, swim swam swum, take took taken, teach taught, tell told, think thought,
  throw threw thrown, tooth teeth, understand understood, wake woke woken, wear wore worn, win won,
  woman women, write wrote written`;

/** From an irregular English form to the word that it is a form of. */
export const IRREGULAR_FORMS: ReadonlyMap<string, string> = new Map(
  GROUPS.split(",").flatMap((group) => {
    const [word = "", ...forms] = group.trim().split(" ");
    return forms.map((form) => [form, word] as const);
  }),
);
