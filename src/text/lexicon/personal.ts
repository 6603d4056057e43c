import { CATEGORIES, TASTES } from "./categories.ts";
import { anyOf, wordList } from "./word-list.ts";

// These words only put statements in order. Nothing is marked as outdated on their account, so they can be loose.

/** What people tell an assistant about themselves, each with the words that bring it up. */
const SUBJECTS = {
  health: `allergy allergies allergic intolerant intolerance celiac coeliac diabetes diabetic asthma pregnant
    medication medicine meds pill prescription prescribed mg dose diagnosed epipen wheelchair`,
  home: `live lives living based moved_to moved_in moved_into moved_out moving_to relocated apartment flat house hometown city neighborhood neighbourhood
    settled unpacking landlord rent lease mortgage bought_a_place new_place neighbor neighbour`,
  address:
    "address street st ave avenue road rd lane ship deliver delivery deliveries orders packages postcode zip",
  work: `job work works working employer employed company career role position hired promoted promotion laid_off
    resigned retired freelance freelancing occupation profession title startup quit fired offer gig started_at office remote`,
  manager: "manager boss report_to reporting_to supervisor",
  study:
    "study studying student major degree university college school graduated phd learning lessons course",
  partner: `married single engaged divorce divorced dating girlfriend boyfriend wife husband partner fiance fiancee
    broke_up split_up wedding relationship`,
  children: "kid child children son daughter baby born pregnant boy girl twin",
  pet: "pet dog cat puppy kitten rabbit hamster adopted",
  diet: `diet vegan vegetarian pescatarian meat fish dairy gluten keto carbs halal kosher plant-based eat eats eating
    food`,
  drink: "drink drinking coffee tea latte espresso decaf caffeine alcohol beer wine sober",
  smoking: "smoke smoking smoker cigarette vape vaping",
  transport: `car drive drives driving vehicle truck suv commute commuting bike cycle cycling bus train subway toyota
    honda ford tesla subaru bmw volvo`,
  phone: "phone iphone android pixel galaxy mobile cell",
  computer: "laptop computer mac macbook thinkpad pc windows linux",
  contact: "email e-mail reach_me contact text_me phone_number",
  name: "call_me go_by my_name surname last_name nickname pronoun",
  exercise:
    "gym exercise workout work_out running jogging yoga swim swimming climbing sport tennis run rowing pilates lifting crossfit football soccer golf hiking",
  money: "budget salary income earn spend afford raise dollars euros pounds",
  payment: "bank banking credit_union debit card visa mastercard amex paypal pay payment",
  plan: "subscription subscribed plan tier membership upgraded downgraded",
  schedule: "wake get_up bedtime shift schedule mornings evenings nights timezone time_zone",
  seat: "seat aisle window_seat",
  size: "size wear weigh weight kilo kg lb",
  language: "language speak english spanish french german",
  travel: "trip holiday vacation flight fly flying economy business_class airline hotel",
  replies: "answer reply replies response short brief concise detailed bullet formal casual tone",
  media: "netflix spotify disney hulu streaming music band genre podcast",
  doctor: "doctor dr gp physician dentist therapist",
};

/** The subjects above, and each kind of taste or tool with its members: green and navy, Vim and Zed. */
const CUES = new Map(Object.entries(SUBJECTS).map(([subject, cues]) => [subject, wordList(cues)]));
for (const [member, kind] of [...TASTES, ...CATEGORIES]) {
  if (/^[a-z]{3,}$/.test(member)) CUES.set(kind, [...(CUES.get(kind) ?? []), member]);
}

const PATTERNS = [...CUES].map(
  ([subject, cues]) => [subject, new RegExp(`\\b(?:${cues.join("|")})s?\\b`, "i")] as const,
);

/** These come up in any day's talk: "Work was tiring" says nothing of where someone works. */
const EVERYDAY = new RegExp(
  `\\b${anyOf(`work working company house city street road orders school course eat eating food drink car drive
    driving bus train phone computer email pay spend card plan schedule morning evening night kid boy girl`)}s?\\b`,
  "gi",
);

export function withoutEverydayWords(text: string): string {
  return text.replace(EVERYDAY, "");
}

/** The subjects that a text brings up. */
export function personalSubjectsOf(text: string): string[] {
  return PATTERNS.flatMap(([subject, cue]) => (cue.test(text) ? subject : []));
}

export function cuesOf(subject: string): string[] {
  return CUES.get(subject) ?? [];
}

const CHANGE = new RegExp(
  `\\b${anyOf(`now nowadays these_days lately any_?more no_longer no_more new instead since finally officially again
    actually update going_forward as_of turns_out switch(?:ed|ing) changed swapped traded replaced moved relocated
    transferred upgraded downgraded raised bumped lowered cut dropped quit stopped g[ai]ven?_up left sold ditched
    cancell?ed closed started joined signed accepted bought got became went gone adopted promoted laid_off retired
    graduated broke_up split_up divorced passed_away died taken_up took_(?:up|over) outgr[eo]wn?`)}\\b`,
  "i",
);

/** Whether a text has a word with which people say that something is no longer as it was. */
export function tellsOfChange(text: string): boolean {
  return CHANGE.test(text);
}
