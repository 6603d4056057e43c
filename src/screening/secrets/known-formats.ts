import type { Secret } from "./secret-value.ts";

/** Tokens that announce themselves by a prefix. Lengths are lenient, since a token that was cut short is still a leak. */
const SHAPES = [
  /hwn_[a-f0-9]{32,}/, // Hardwon
  /sk-[\w-]{16,}/, // OpenAI, Anthropic, OpenRouter, DeepSeek
  /[sr]k_(?:live|test|prod)_\w{10,}|whsec_[\w+/=]{16,}|sk_[A-Za-z0-9]{32,}/, // Stripe, Clerk, ElevenLabs
  /gh[pousr]_[A-Za-z0-9]{16,}|github_pat_\w{20,}/,
  /gl(?:pat|dt|rt|ptt|cbt|oas|soat|ft)-[\w-]{16,}(?:\.\w\w\.\w{9})?|gl(?:sa|c)_[\w+/=]{30,}/, // GitLab, Grafana
  /(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16,20}\b|ABSK[\w+/=]{60,}|LTAI[A-Za-z0-9]{12,24}\b/, // AWS, Alibaba
  /AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}|1\/\/0[\w-]{40,}/, // Google
  /xox[abcdeoprs][-.][\w.-]{9,}\w|xapp-\d-[\w-]{10,}/, // Slack
  /npm_[A-Za-z0-9]{30,}|pypi-[\w-]{40,}|rubygems_[a-f0-9]{40,}|dckr_[po]at_[\w-]{20,}|AKCp[A-Za-z0-9]{60,}/,
  /(?:hf|gsk|r8|nfp|bkua|vc[piark]|napi)_[A-Za-z0-9]{28,}/, // Hugging Face, Groq, Replicate, Netlify, Buildkite, Vercel, Neon
  /(?:xai|pplx|nvapi|tvly|m0|csk|pul|xkeysib|PMAK|NRAK)-[\w-]{26,}|pcsk_\w{30,}|lsv2_\w{30,}/,
  /SG\.[\w-]{16,}\.[\w-]{16,}|SK[a-f0-9]{32}\b|key-[a-f0-9]{32}\b|re_[A-Za-z0-9]{8}_[A-Za-z0-9]{24}\b/, // SendGrid, Twilio, Mailgun, Resend
  /shp(?:at|ca|pa|ss)_[A-Za-z0-9]{30,}|sq0(?:atp|csp)-[\w-]{20,}|EAA[A-Za-z0-9]{2}[A-Za-z0-9]{80,400}(?![\w+/=])/, // Shopify, Square, Meta
  /do[opr]_v1_[a-f0-9]{40,}|dapi[a-f0-9]{32}|HRKU-[\w-]{30,}|f(?:m2|o1)_[\w+/=-]{40,}|tskey-[\w-]{20,}/, // DigitalOcean, Databricks, Heroku, Fly, Tailscale
  /hv[sbr]\.[\w-]{24,}|dp\.(?:pt|st|sa|ct)\.[\w.-]{30,}|ops_eyJ[\w+/=-]{40,}|AGE-SECRET-KEY-1[A-Z0-9]{40,}/, // Vault, Doppler, 1Password, age
  /lin_api_\w{30,}|(?:ntn|secret)_[A-Za-z0-9]{40,}|ATATT[\w=-]{40,}|figd_[\w-]{30,}|sntry[su]_[\w+/=]{30,}/, // Linear, Notion, Atlassian, Figma, Sentry
  /sbp_[a-f0-9]{36,}|sb_secret_[\w-]{20,}|pscale_(?:tkn|pw|oauth)_[\w-]{30,}|sq[apu]_[a-f0-9]{40}|CCIPAT_\w{40,}/, // Supabase, PlanetScale, Sonar, CircleCI
  /(?<!-)eyJ[\w-]{8,}\.[\w-]{2,65536}\.[\w-]{0,}/, // JSON Web Tokens
  /[a-f0-9]{32}\.(?=[a-z]{0,15}[A-Z])[A-Za-z0-9]{16}\b/, // Zhipu
  /[MN][A-Za-z0-9]{23,25}\.[\w-]{6}\.[\w-]{27,}/, // Discord
];

const LONGEST_RUN = 4096;
const REST = /[\w+/=-]*/y;

/** A token starts a word, or follows an escape such as `\n` or `%20`. */
const TOKEN = new RegExp(String.raw`(?:\b|\\[nrt]|%[23][0AD])(${SHAPES.map(bounded).join("|")})`, "g");

/** Tokens known by what comes before them: web hooks, Telegram bots and Terraform Cloud. */
const TOKEN_AFTER_MARKER =
  /(?:hooks\.slack\.com\/(?:services|workflows|triggers)\/|\.com\/api\/webhooks\/\d{10,20}\/|\d{8}:(?=AA[\w-]{30})|\.atlasv1\.)([\w/=-]{20,4096})/g;

const WORDS_ONLY = /^(?:[a-z]+\d{0,2}[-_]){3,}[a-z]+\d{0,2}$/;
const STAND_IN = /[-_/](?:x{8}|X{8})[xX_-]*$|your[-_]|[-_]here$/i;

export function providerTokens(text: string): Secret[] {
  const found: Secret[] = [];
  for (const pattern of [TOKEN, TOKEN_AFTER_MARKER]) {
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const token = match[1] ?? "";
      if (isWording(token)) continue;
      const start = pattern.lastIndex - token.length;
      REST.lastIndex = pattern.lastIndex;
      if (token.length >= LONGEST_RUN && REST.test(text)) pattern.lastIndex = REST.lastIndex;
      found.push({ kind: "provider_token", start, end: pattern.lastIndex });
    }
  }
  return found;
}

/** An open-ended count, as in `{16,}`, overflows the engine's stack on a run of megabytes. */
function bounded(shape: RegExp): string {
  return shape.source.replaceAll(",}", `,${LONGEST_RUN}}`);
}

/** A CSS class such as `sk-toggleable__label-arrow`, or documentation's `ghp_xxxxxxxx`. */
function isWording(token: string): boolean {
  if (token.length > 80) return false;
  const words = token.replace(/[-_]+/g, "-");
  const short = words.split("-").every((word) => word.length < 15);
  return (
    STAND_IN.test(token) ||
    (short &&
      token.startsWith("sk-") &&
      (WORDS_ONLY.test(words) || /^[a-z-]+$|^sk-ecdsa|^sk-ssh/.test(words)))
  );
}

const HEADER = /BEGIN [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)? ?-{4,5}|Private-Lines: \d{1,3}/g;
const FOOTER = /-{4,5} ?END [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)? ?-{4,5}/g;

/** One line of a key, after a real or escaped line break and whatever quoting, diff or line numbering added. */
const BODY_LINE =
  /(?:\s|\\{1,4}[rn]|\\{0,4}["']|[,+>#]|\d{1,6}[\t→:|]){0,48}(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,120}|((?:[A-Za-z\d+/=]|\\\/){1,1024}))/y;
const SHORTEST_LINE = 16;
const FOOTER_REACH = 120;
const LONGEST_KEY = 8192;

/** PEM, OpenSSH, PGP and PuTTY private keys, also when either end was cut off. A header that is only mentioned is no key. */
export function privateKeys(text: string): Secret[] {
  if (!text.includes("PRIVATE KEY") && !text.includes("Private-Lines")) return [];
  const found: Secret[] = [];
  let covered = 0;
  for (const header of text.matchAll(HEADER)) {
    if (header.index < covered) continue;
    const end = endOfKey(text, header.index + header[0].length);
    if (end === undefined) continue;
    const dashes = /-{0,5} ?$/.exec(text.slice(Math.max(0, header.index - 6), header.index))?.[0].length ?? 0;
    found.push({ kind: "private_key", start: header.index - dashes, end });
    covered = end;
  }
  return [...found, ...headlessKeys(text)];
}

function endOfKey(text: string, from: number): number | undefined {
  let end = from;
  let hasBody = false;
  BODY_LINE.lastIndex = from;
  for (let line = BODY_LINE.exec(text); line; line = BODY_LINE.exec(text)) {
    const encoded = line[1];
    if (encoded !== undefined && encoded.length < SHORTEST_LINE) break;
    hasBody ||= encoded !== undefined;
    end = BODY_LINE.lastIndex;
  }
  const [footer] = text.slice(end, end + (hasBody ? LONGEST_KEY : FOOTER_REACH)).matchAll(FOOTER);
  const between = footer ? text.slice(end, end + footer.index) : "";
  const closes =
    footer && (hasBody ? !/[a-z]{2} [a-z]+ [a-z]{2}/.test(between) : /[A-Z]{2}\w{4}|\w{3}\d/.test(between));
  if (closes) return end + footer.index + footer[0].length;
  return hasBody
    ? end + (/^(?:\s|\\n){1,2}[\w+/=]{1,15}$/.exec(text.slice(end, end + 20))?.[0].length ?? 0)
    : undefined;
}

/** The lines above a footer, as `tail` shows them. */
function headlessKeys(text: string): Secret[] {
  const found: Secret[] = [];
  let covered = 0;
  for (const footer of text.matchAll(FOOTER)) {
    const lines = text
      .slice(Math.max(covered, footer.index - LONGEST_KEY), footer.index)
      .split(/(?<=\n|\\n)/);
    const firstOther = lines.findLastIndex((line) => !/^[A-Za-z\d+/=]+(?:\r?\n|\\n)$/.test(line));
    const body = lines.slice(firstOther + 1).join("");
    covered = footer.index + footer[0].length;
    if (body.length >= SHORTEST_LINE)
      found.push({ kind: "private_key", start: footer.index - body.length, end: covered });
  }
  return found;
}
