import { classifyError } from "./classify-error.ts";

/** One way of going wrong, as a person describes it and as tools print it. */
export interface Symptom {
  name: string;
  /** It can befall any service, module or file, so it matters which one a description names. */
  isBroad: boolean;
  /** The words of the description that say so. */
  words: string;
}

interface Family {
  name: string;
  /** Patterns for the thing and for what happens to it. A description holds both, in either order. */
  described: [thing: string, mishap: string];
  /** Left out for the broad families, which `classifyError` knows. */
  printed?: RegExp;
}

const ABSENT =
  "missing|absent|no such|(?:not|n't|cannot|never|unable to|fail\\w* to) (?:be |been )?(?:found|find|locat\\w+|resolv\\w+|exist|installed|import\\w*|set|defined)";
const USED_UP = "out of|full|exhaust\\w+|no (?:\\w+ )?space|(?:not )?enough|insufficient|limit|exceed\\w+";

/** The narrow ones come first: waiting for an element in vain is no time-out of a service. */
const FAMILIES: Family[] = [
  {
    name: "missing_element",
    described: [
      "(?:elements?|selectors?|locators?|buttons?|xpath)",
      `${ABSENT}|locat\\w+ (?:fail\\w*|error)|tim\\w+[ -]?out|(?:not|n't|never) (?:appear|match|show|visible)\\w*`,
    ],
    printed:
      /NoSuchElement(?:Exception|Error): *(?:Message|no such|Unable to|An element)|selenium.*NoSuchElement|^NoSuchElementException$|no such element|(?:unable to|could not|cannot) (?:locate|find) (?:an? |accessible )*element|waiting for (?:locator|selector|getBy|element|visibility|presence)|Expected to find (?:element|content)|No (?:node|element) found for selector|element\(s\) not found|ElementNotFound|element .* (?:wasn't found|still not existing)/i,
  },
  {
    name: "port_in_use",
    described: ["ports?|address", "in use|taken|busy|occupied|bound|allocated|conflicts?|clash\\w*"],
    printed: /EADDRINUSE|(?:address|port(?: \d+)?) (?:is |was )?already (?:in use|allocated)/i,
  },
  {
    name: "out_of_memory",
    described: ["memory|heap|RAM|OOM\\w*", `${USED_UP}|OOM\\w*`],
    printed:
      /out of memory|OutOfMemoryError|\bMemoryError|OOMKilled|ENOMEM|Cannot allocate memory|bad_alloc/i,
  },
  {
    name: "disk_full",
    described: ["disk|volume|storage", `${USED_UP}|fills? up`],
    printed:
      /ENOSPC(?!: System limit)|No space left on device|Disk quota exceeded|not enough space on the disk/i,
  },
  {
    name: "certificate",
    described: [
      "cert(?:ificate)?s?|TLS|SSL",
      "fail\\w*|errors?|invalid|expired|untrusted|not trusted|rejected|self.signed",
    ],
    printed:
      /CERTIFICATE_VERIFY_FAILED|self.signed cert|x509: |CERT_HAS_EXPIRED|local issuer certificate|PKIX path/i,
  },
  {
    name: "permission",
    described: ["permissions?|access rights", `denied|errors?|refused|lacks?|no|${ABSENT}`],
    printed: /EACCES|EPERM|Permission denied(?! \(publickey)|PermissionError|Operation not permitted/i,
  },
  {
    name: "merge_conflict",
    described: ["merg\\w+|rebas\\w+|cherry-pick\\w*", "conflicts?"],
    printed: /^CONFLICT \(|Automatic merge failed|could not apply [\da-f]{7}/m,
  },
  { name: "missing_module", described: ["(?:module|package|import|dependenc|librar)\\w*", ABSENT] },
  { name: "missing_variable", described: ["env(?:ironment)? var\\w*", `${ABSENT}|unset`] },
  {
    name: "missing_tool",
    described: ["command|binary|executable|tool|program", `${ABSENT}|not on (?:the )?PATH`],
  },
  { name: "missing_file", described: ["file|folder|directory", ABSENT] },
  {
    name: "rate_limited",
    described: ["rate|throttl\\w+|quota|too many", "limit\\w*|throttl\\w+|exceed\\w+|requests"],
  },
  {
    name: "credentials",
    described: [
      "tokens?|credentials?|api key|log-?in|auth\\w*|unauthori[sz]ed",
      "expire\\w+|invalid|rejected|refused|revoked|fail\\w*|unauthori[sz]ed",
    ],
  },
  {
    name: "unreachable",
    described: [
      "connect\\w*|(?:un)?reach\\w*|host|server|service|network",
      "refus\\w+|unreachable|down|offline|(?:not|n't|cannot|unable to|fail\\w* to) (?:be )?(?:connect|reach|running)\\w*",
    ],
  },
  { name: "timed_out", described: ["tim\\w+[ -]?outs?", "tim\\w+[ -]?outs?"] },
];

/** The family that a sentence such as "the port is already taken" describes. */
export function symptomDescribed(sentence: string): Symptom | undefined {
  const plain = sentence.replaceAll("’", "'");
  for (const { name, described, printed } of FAMILIES) {
    const found: string[] = [];
    for (const source of described) {
      const [words] = new RegExp(`(?:\\b|(?=n't))(?:${source})\\b`, "i").exec(plain) ?? [];
      if (words === undefined) break;
      found.push(words);
    }
    if (found.length === described.length) return { name, isBroad: !printed, words: found.join(" ") };
  }
  return undefined;
}

/** The names of the families that an output shows. Only its error's own line can speak of a service. */
export function symptomsPrinted(output: string): string[] {
  const narrow = FAMILIES.filter(({ printed }) => printed?.test(output));
  if (narrow.length > 0) return narrow.map(({ name }) => name);
  const report = classifyError(output);
  const known = report.known();
  const lines = report.lines();
  const line = (known[0] ?? report.unknown())?.line ?? (lines.length === 1 ? output : "");
  return [...known.map(({ cause }) => cause), classifyError(line).service().family ?? []].flat();
}
