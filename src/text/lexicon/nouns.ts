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

/** Attributes of two words, which stay together as a predicate. */
export const COMPOUNDS = wordSet(`
  package_manager rate_limit test_runner test_framework build_tool search_engine log_level default_branch
  time_zone phone_number email_address ip_address job_title tech_lead team_lead due_date operating_system
  message_broker message_queue payment_provider cloud_provider hosting_provider pool_size batch_size
  primary_language main_language programming_language primary_database main_database`);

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
  life total summary note progress`);

/** Nouns that name something only with a word before them: "the config file", but not "the file". */
export const GENERIC = wordSet(`
  line file function method test code value variable field struct class import call command message comment
  pattern key status response argument parameter`);

/** "My friend" is another person each time. */
export const ANYONE = wordSet(
  "friend buddy colleague coworker teammate neighbour neighbor cousin guy people",
);

export const OCCUPATIONS = wordSet(`
  engineer developer programmer designer manager director analyst scientist researcher architect consultant
  accountant lawyer attorney paralegal nurse doctor physician surgeon dentist pharmacist therapist vet teacher
  professor lecturer student intern chef cook barista waiter waitress bartender electrician plumber mechanic
  carpenter pilot journalist editor librarian recruiter paramedic firefighter officer cashier receptionist
  administrator technician freelancer contractor translator midwife banker salesperson vp`);

/** Adjectives that exclude the others of their group. */
export const STATES = wordMap({
  enabled: "enabled disabled on off true false",
  visibility: "public private internal",
  requirement: "required optional mandatory",
  access: "read-only writable read-write",
  mutability: "mutable immutable",
  statefulness: "stateful stateless",
  synchrony: "synchronous asynchronous",
  encryption: "encrypted unencrypted",
  permission: "allowed permitted forbidden prohibited banned",
  support: "supported unsupported",
  activity: "active inactive archived paused",
  status:
    "pending in-progress blocked approved rejected shipped delivered cancelled canceled complete completed",
  opening: "open closed",
  "source model": "open-source closed-source proprietary",
  "case handling": "case-sensitive case-insensitive",
  automation: "manual automatic automated",
  payment: "free paid",
  "marital status": "single married engaged divorced widowed",
  diet: "vegetarian vegan pescatarian",
  handedness: "left-handed right-handed",
  employment: "employed unemployed retired",
  workplace: "remote on-site hybrid",
  hours: "full-time part-time",
  colour: "red blue green yellow purple orange pink grey gray",
});

/** Words that pass a remark on a thing, and are not its value: "the timeout is wrong". */
export const PASSING = wordSet(`
  done ready complete completed finished fixed broken working passing failing running clean empty missing
  correct wrong right fine ok okay good great bad sure happy glad sorry excited proud tired busy here there
  back up down over gone found defined imported needed used present available able easy hard tough alone fun slow fast short long new
  complex simple unclear important different nice cool awesome key better worse stable`);

/** The words for where a setting holds. */
export const ENVIRONMENT = anyOf(`production prod staging development dev qa uat sandbox preview preprod
  local`);
export const PLATFORM = anyOf(`test testing tests ci canary linux windows macos mac ios android mobile desktop
  web eu us europe asia weekdays weekends summer winter`);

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
