import { anyOf, wordMap, wordSet } from "./word-list.ts";

/** Nouns of which a thing has one at a time. */
export const ATTRIBUTES = wordSet(`
  port version timeout region zone host hostname domain url endpoint address ip path directory folder bucket
  branch tag image prefix namespace schema limit quota cap threshold size length depth width height weight
  count number rate ratio interval frequency schedule window period duration delay lifetime ttl expiry
  retention retry level mode format encoding protocol algorithm strategy policy default target budget price
  cost fee rent salary discount currency deadline date day time timezone locale language name codename title
  role email phone username owner maintainer lead manager boss cto ceo approver assignee on-call contact
  provider vendor registry database cache queue broker engine runtime framework runner bundler linter
  formatter compiler orm ci cdn proxy os editor ide shell browser licence license theme colour color font
  indentation style model tier plan priority severity concurrency capacity memory coverage sla slo location
  headquarters office city country hometown birthday age employer job occupation profession major school
  university wife husband spouse partner girlfriend boyfriend doctor dentist landlord bank car gym diet
  nickname surname pronoun channel tracker backend platform storage store gateway balancer type cadence
  status method command temperature headcount revenue valuation balance uptime latency minimum maximum max min`);

/** Attributes whose value may be an ordinary word, as in "the default branch is main". */
export const WORDED_ATTRIBUTES = wordSet("default_branch base_branch release_branch log_level");

/** Nouns of which one often has several, so that naming another says nothing about the first. */
export const SEVERAL = wordSet(`
  friend buddy sister brother sibling son daughter kid child cousin aunt uncle colleague coworker teammate
  neighbour neighbor roommate pet dog cat pup puppy hobby interest passion skill member contributor reviewer
  customer client dependency feature plugin label allergy inspiration goal dream admin user student`);

/** Nouns that point at something in the conversation, and so name a different thing each time. */
export const VAGUE = wordSet(`
  issue problem error bug failure warning fix solution cause culprit reason result output answer question
  thing stuff point idea way part one trick catch difference change step task work approach case example
  rest logic implementation situation news truth fact pic picture photo view place moment experience feeling
  life total summary note progress file line function method test value variable field class command message`);

/** The last word of a name that one moves to without moving house: "Marketing", "Customer Success", "the Pro plan". */
export const NO_PLACES = wordSet(`
  marketing sales finance accounting accounts payroll billing legal compliance engineering design product research
  development support success service services operations ops devops security infrastructure platform qa hr it
  resources recruiting procurement purchasing logistics management analytics data science communications frontend
  backend team department division group unit office floor room desk shift plan tier premium pro basic free enterprise`);

/** Adjectives that exclude the others of their group. */
export const STATES = wordMap({
  enabled: "enabled disabled on off true false",
  visibility: "public private internal",
  requirement: "required optional mandatory",
  access: "read-only writable read-write",
  availability: "available unavailable",
  approval: "approved rejected",
  encryption: "encrypted unencrypted",
  "marital status": "married engaged divorced widowed",
  diet: "vegetarian vegan pescatarian",
});

/** The words for where a setting holds. */
export const ENVIRONMENT = anyOf(`production prod staging development dev qa uat sandbox preview preprod
  local`);

/** Words for one thing, under the one that a topic is spelled with. */
export const SYNONYMS = wordMap({
  database: "db datastore",
  max: "maximum",
  min: "minimum",
  preferred: "favourite favorite fave fav  preference",
  colour: "color",
  licence: "license",
  directory: "folder dir",
  config: "configuration",
  repo: "repository",
  auth: "authentication",
  deploy: "deployment deploying",
  test: "testing",
  cache: "caching",
  log: "logging",
  linter: "lint linting",
  formatter: "formatting",
  bundler: "bundling",
  indentation: "indent indenting",
  lifetime: "ttl expiry expiration",
  duration: "length",
  price: "cost",
  owner: "ownership",
  manager: "boss",
  lead: "leader",
  occupation: "profession title role",
  location: "city",
  spouse: "wife husband",
  kid: "child children",
  mother: "mom mum",
  father: "dad",
  editor: "ide",
  doc: "documentation",
  app: "application",
  host: "hosting",
  production: "prod",
  development: "dev",
  local: "locally",
  macos: "mac",
});
