import { createHash } from "node:crypto";

export interface MadeUpSecret {
  name: string;
  group: "provider token" | "private key" | "URL" | "assignment" | "command" | "sentence";
  text: string;
  /** The part of `text` that must not survive. */
  secret: string;
}

/** Name, prefix, and the length and alphabet of the rest. */
const TOKENS: [string, string, number, "hex"?][] = [
  ["OpenAI", "sk-", 48],
  ["OpenAI project", "sk-proj-", 156],
  ["Anthropic", "sk-ant-api03-", 95],
  ["GitHub", "ghp_", 36],
  ["GitHub fine-grained", "github_pat_", 82],
  ["GitLab", "glpat-", 20],
  ["Google", "AIza", 35],
  ["Slack", "xoxb-1029384756-1029384756102-", 24],
  ["Slack hook", "https://hooks.slack.com/services/T01AB2CD3/B04EF5GH6/", 24],
  ["Stripe", "sk_live_", 24],
  ["npm", "npm_", 36],
  ["PyPI", "pypi-", 80],
  ["Hugging Face", "hf_", 34],
  ["Groq", "gsk_", 52],
  ["SendGrid", "SG.k3J9xQ2mV8bN5cL1pR7tYw.", 43],
  ["Shopify", "shpat_", 32, "hex"],
  ["DigitalOcean", "dop_v1_", 64, "hex"],
  ["Databricks", "dapi", 32, "hex"],
  ["Linear", "lin_api_", 40],
  ["Vault", "hvs.", 95],
  ["Docker", "dckr_pat_", 27],
  ["Telegram", "7203948571:AA", 33],
  ["JWT", "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.", 43],
];

/** `§` stands for an opaque value and `¶` for a password that a person chose. */
const SETTINGS: [MadeUpSecret["group"], string[]][] = [
  [
    "URL",
    [
      "postgres://app:¶@db.example.com/app",
      "redis://:¶@cache:6379",
      "mongodb+srv://u:§@db.example.com",
      "https://§@git.example.com/a.git",
      "https://example.com/v1?api_key=§&page=2",
    ],
  ],
  [
    "assignment",
    [
      "DB_PASSWORD=¶",
      "PGPASSWORD=¶ psql",
      "export SERVICE_TOKEN='§'",
      "AWS_SECRET_ACCESS_KEY=§",
      "MAPS_KEY=§",
      "API_KEY_PROD=§",
      "MODEL_API_KEY=4f9a1c.§",
      "spring.datasource.password=¶",
      "  password: ¶",
      '{"clientSecret": "§"}',
      'api_key = "§"',
      "//registry.example.com/:_authToken=§",
      'os.environ["API_KEY"] = "§"',
      'password: str = "¶"',
      "'password' => '¶',",
      "<password>¶</password>",
      "- name: DB_PASSWORD\n  value: ¶",
      "X-Api-Key: §",
      "Authorization: Basic §",
      "Server=db;User Id=sa;Pwd=¶;",
      "AccountName=a;AccountKey=§==",
      'user.setPassword("¶")',
      "**Password:** ¶",
      "API key: §",
      "token=§",
    ],
  ],
  [
    "command",
    [
      "curl -u deploy:¶ https://example.com",
      'curl -H "Authorization: Bearer §"',
      "mysql -u root -p¶ shop",
      "sshpass -p ¶ ssh box",
      "docker login -u ci -p ¶",
      "deploy --token §",
      "deploy --password=¶",
      "aws configure set aws_secret_access_key §",
      "CREATE USER app WITH PASSWORD '¶';",
      "machine example.com login ci password ¶",
      "Cookie: theme=dark; sid=§",
    ],
  ],
  [
    "sentence",
    [
      "The password is ¶.",
      "the password for the staging database is ¶",
      "I changed my password to ¶",
      "Log in with password ¶ first",
      "My API key is §",
      "数据库密码是¶",
    ],
  ],
];

/** Secrets in the forms in which they turn up. Each is derived from a hash here, so none is real or written down. */
export function madeUpSecrets(): MadeUpSecret[] {
  const tokens = TOKENS.map(([name, prefix, length, alphabet]): MadeUpSecret => {
    const secret = noise(name, length, alphabet);
    return { name, group: "provider token", text: `got ${prefix}${secret} back`, secret };
  });
  const settings = SETTINGS.flatMap(([group, forms]) =>
    forms.map((name): MadeUpSecret => {
      const secret = name.includes("§") ? noise(name, 40) : "Blue7Otter";
      return { name, group, text: name.replace(/[§¶]/, secret), secret };
    }),
  );
  const words = ["DB_PASSWORD=", "password: ", "my password is "].map(
    (name): MadeUpSecret => ({
      name,
      group: name.startsWith("my") ? "sentence" : "assignment",
      text: `${name}swordfish`,
      secret: "swordfish",
    }),
  );
  return [...tokens, ...privateKeys(), ...settings, ...words];
}

function privateKeys(): MadeUpSecret[] {
  const secret = noise("key", 64);
  const body = `MII${noise("first", 61)}\n${secret}\n${noise("last", 20)}==`;
  const [header, footer] = ["BEGIN", "END"].map((edge) => `-----${edge} RSA PRIVATE KEY-----`);
  const forms = {
    "a whole key": `${header}\n${body}\n${footer}`,
    "an escaped key": `${header}\n${body}\n${footer}`.replaceAll("\n", "\\n"),
    "a key without its end": `${header}\n${body}`,
    "a key without its start": `${body}\n${footer}`,
    "a key in a diff": `+${header}\n${body}\n${footer}`.replaceAll("\n", "\n+"),
  };
  return Object.entries(forms).map(([name, text]) => ({ name, group: "private key", text, secret }));
}

function noise(seed: string, length: number, alphabet: "hex" | "base64" = "base64"): string {
  const digest = createHash("shake256", { outputLength: 2 * length })
    .update(seed)
    .digest(alphabet);
  return digest.replace(/[+/=]/g, "").slice(0, length);
}
