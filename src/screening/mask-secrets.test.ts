import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { madeUpSecrets } from "../../bench/evolution/security-secrets.ts";
import { seeded } from "../../test/support/any-text.ts";
import { findSecrets, isMasked, MASK, maskDeep, maskSecrets } from "./mask-secrets.ts";

const SURVIVORS = [
  "commit 9fceb02d0ae598e95dc970b74767f19372d61af8 fixed it",
  "id=3f2b8c1e-9d4a-4c6b-8e2f-1a7d5c9b0e34 key=3f2b8c1e-9d4a-4c6b-8e2f-1a7d5c9b0e34",
  "const apiKey = process.env.API_KEY;",
  "API_KEY=process.env.API_KEY",
  'curl -H "Authorization: Bearer $TOKEN" https://api.example.com',
  "export GITHUB_TOKEN=$(gh auth token)",
  `token: \${{ secrets.NPM_TOKEN }}`,
  'password = request.form["password"]',
  "password = getpass()",
  "connect(user=user, password=password, secret=client_secret)",
  "login({ password: newPassword })",
  "self.password = raw_password",
  "max_tokens=100, token_count: 12345678",
  "function login(password: string, apiKey: ApiKey): Token",
  "password: Optional[str] = None",
  "OPENAI_API_KEY=your-api-key-here",
  "API_KEY=<your key>",
  "DB_PASSWORD=********",
  "GITHUB_TOKEN=ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
  "postgres://app:$DB_PASSWORD@db/app and postgres://user:password@host/db",
  "http://localhost:4873/@scope/name and ssh://git@example.com:22/repo",
  '"%s:%s@tcp(%s)/%s" and app:$DB_PASSWORD@tcp(db)/app and user:password@tcp(host)/db',
  '{"paths":{"alias":"@/lib"}} src/a.ts:12:@/lib and webpack:src:@/lib',
  "PWD=/srv/app PASSWORD_FILE=/run/secrets/db",
  "The password is incorrect. The token is expired. The password is stored in the vault.",
  "Pass the --password flag, or use a Bearer token.",
  "--- PASS: TestLogin2Factor (0.01s)",
  'class="sk-toggleable__label-arrow" task-runner-configuration-file',
  "The file starts with -----BEGIN " + "RSA PRIVATE KEY----- and is kept offline.",
  "Sign in with Google / OAuth2, or log in with SAML / Auth0Lock.",
  "Roles are admin / editor / viewer, and the login tests run on Chrome / Firefox120.",
  "The login form is in admin/login2.html, admin/v2beta/users and admin:index.",
  "Log in as admin / <password>, or as root / $ROOT_PASSWORD.",
  "After login, run chown root:www2data on it",
  "mkdir -p build && docker run -u 1000:1000 -p 8080:80 app",
  '{ "password": "Enter your password", "credentials": "include" }',
];

describe("maskSecrets", () => {
  it.each(madeUpSecrets())("masks $name, also inside JSON", ({ text, secret }) => {
    const masked = maskSecrets(text);
    expect(masked).not.toContain(secret);
    expect(isMasked(masked)).toBe(true);
    expect(maskSecrets(masked)).toBe(masked);
    expect(JSON.parse(maskSecrets(JSON.stringify({ output: `done\n${text}\nnext` }))).output).not.toContain(
      secret,
    );
  });

  it.each(SURVIVORS)("leaves %s", (text) => {
    expect(maskSecrets(text)).toBe(text);
  });

  it("takes the secret and nothing around it", () => {
    expect(maskSecrets("psql postgres://app:p@ss/w0rd@db.example.com:5432/app")).toBe(
      `psql postgres://app:${MASK}@db.example.com:5432/app`,
    );
    expect(maskSecrets("Server=db;Password=tr0ub4dor;Encrypt=true")).toBe(
      `Server=db;Password=${MASK};Encrypt=true`,
    );
    expect(findSecrets("The password is hunter2.")).toEqual([{ kind: "sentence", start: 16, end: 23 }]);
  });

  it.each([
    "PASSWORD=correct.horse.battery",
    "password=secret",
    "password: my_secret_password",
    "DB_PASS=s3cr3t(x",
  ])("masks %s, though its value could be code", (text) =>
    expect(maskSecrets(text)).toMatch(/^\w+(?:=|: )\[REDACTED\]$/),
  );

  it.each([
    ["Log in to the dashboard as admin / ", "."],
    ["Grafana is on port 3000 (admin / ", ")"],
    ["Sign in to staging as maria / ", " and open the cart"],
    ["Test credentials: qa.bot / ", ""],
    ["Login with `ada@example.com` / `", "`"],
    ["**Login:** **demo** / **", "**"],
    ["The default login is admin/", ", so change it"],
    ["creds admin:", ""],
  ])("masks a password that stands beside its user: %s", (before, after) => {
    expect(maskSecrets(`${before}Autumn2040!${after}`)).toBe(before + MASK + after);
  });

  it.each([
    ['sql.Open("mysql", "app:', '@tcp(db:3306)/shop?parseTime=true")'],
    ["DSN=root:", "@unix(/var/run/mysqld.sock)/shop"],
    ["root:", "@/shop"],
    ["jdbc:oracle:thin:scott/", "@db:1521/shop"],
    ["sqlplus -S scott/", "@shop"],
  ])("masks the password of a connection string with no scheme: %s", (before, after) => {
    expect(maskSecrets(`${before}t1g:3r${after}`)).toBe(before + MASK + after);
  });

  it("masks a very long value to its end", () => {
    expect(maskSecrets(`sk-${"a1B2".repeat(3_000_000)} ok`)).toBe(`${MASK} ok`);
    expect(maskSecrets(`API_KEY="${"a1B2".repeat(5000)}" ok`)).toBe(`API_KEY="${MASK}" ok`);
  });

  it("changes nothing the second time", () => {
    const piece = fc.constantFrom(
      ...[
        "password",
        "API_KEY",
        "=",
        ": ",
        '"',
        " ",
        "\n",
        "hunter2",
        "x9Kq2Lm8Zt4Vb7Nc",
        "://",
        "@",
        ":",
        " is ",
      ],
      ...["Bearer ", "--", "curl -u ", MASK, ",", "\\", "密码是"],
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 14, size: "max" }), (pieces) => {
        const once = maskSecrets(pieces.join(""));
        expect(maskSecrets(once)).toBe(once);
      }),
      seeded(5000),
    );
  });
});

describe("maskDeep", () => {
  it("masks by a field's name, and by the name beside a value", () => {
    const given = {
      api_key: "plainletters",
      max_tokens: 4096,
      headers: { Authorization: "Basic dXNlcjpodW50ZXIy" },
      facts: [{ entity: "db", predicate: "password", value: "swordfish" }],
      env: [{ name: "REGION", value: "eu-west-1" }],
    };
    expect(maskDeep(given)).toEqual({
      ...given,
      api_key: MASK,
      headers: { Authorization: MASK },
      facts: [{ entity: "db", predicate: "password", value: MASK }],
    });
  });
});
