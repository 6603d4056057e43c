import { wordMap, wordSet } from "./word-list.ts";

/** Well-known things by the role they fill, so that "we use pnpm" is read as naming a package manager. */
export const CATEGORIES = wordMap({
  "package manager": "npm pnpm yarn bun pip pipenv poetry uv conda cargo composer bundler",
  database: `postgres mysql mariadb sqlite oracle sql_server mongodb dynamodb cassandra cockroachdb couchdb
    firestore spanner aurora neo4j`,
  warehouse: "snowflake bigquery redshift clickhouse databricks",
  cache: "redis memcached valkey",
  queue: "kafka rabbitmq sqs nats pulsar activemq",
  "search engine": "elasticsearch opensearch solr meilisearch typesense algolia",
  language: `typescript javascript python go rust java kotlin swift ruby php c c++ c# scala elixir haskell
    clojure dart perl zig objective-c`,
  runtime: "node deno .net",
  framework: `react vue angular svelte solid ember next.js nuxt remix astro django flask fastapi rails laravel
    spring spring_boot express fastify hono nestjs flutter react_native`,
  "test runner": "jest vitest mocha jasmine ava pytest unittest junit rspec minitest",
  "browser driver": "playwright cypress selenium puppeteer",
  bundler: "webpack vite rollup esbuild parcel turbopack rspack",
  "build tool": "maven gradle bazel cmake make ninja meson",
  linter: "eslint biome tslint oxlint ruff flake8 pylint rubocop",
  formatter: "prettier black dprint yapf",
  orm: "prisma drizzle typeorm sequelize kysely sqlalchemy hibernate",
  ci: "jenkins circleci travis travis_ci github_actions gitlab_ci buildkite teamcity drone azure_pipelines",
  host: `aws gcp azure heroku vercel netlify fly.io render railway digitalocean hetzner linode cloudflare
    cloudflare_pages github_pages`,
  orchestrator: "kubernetes nomad ecs docker_swarm",
  provisioner: "terraform pulumi cloudformation opentofu",
  proxy: "nginx apache caddy haproxy traefik envoy",
  monitoring: "datadog prometheus new_relic honeycomb dynatrace",
  forge: "github gitlab bitbucket gitea",
  vcs: "git mercurial subversion perforce",
  tracker: "jira linear trello asana youtrack",
  wiki: "confluence notion",
  chat: "slack microsoft_teams teams discord mattermost",
  "payment provider": "stripe adyen braintree paypal paddle",
  mailer: "sendgrid postmark mailgun ses resend",
  "object store": "s3 gcs r2 cloudflare_r2 minio",
  cdn: "cloudfront fastly akamai",
  "auth method": "oauth oauth2 jwt jwts saml oidc api_keys basic_auth session_cookies",
  "auth provider": "auth0 okta keycloak cognito clerk",
  "error tracker": "sentry bugsnag rollbar",
  "monorepo tool": "nx turborepo lerna",
  "state library": "redux zustand mobx pinia vuex",
  styling: "tailwind sass bootstrap styled-components css_modules",
  "http client": "axios fetch httpx",
  "password hash": "bcrypt argon2 scrypt pbkdf2",
  "module system": "commonjs esm es_modules",
  "design tool": "figma sketch penpot",
  "video calls": "zoom google_meet webex",
  os: "linux ubuntu debian alpine fedora centos rhel arch macos windows freebsd",
  phone: "iphone android pixel",
  editor: "vim neovim emacs vscode intellij sublime sublime_text zed helix cursor nano webstorm pycharm",
  shell: "bash zsh fish powershell",
  browser: "chrome firefox safari edge brave",
  licence: "mit apache-2.0 apache_2.0 gpl agpl lgpl bsd mpl",
  indentation: "tabs spaces",
  theme: "dark light",
  "api style": "rest graphql grpc soap",
  protocol: "http https",
  format: "json yaml toml xml csv protobuf",
  "naming style": "camelcase snakecase kebab-case pascalcase",
  "merge style": "rebase rebasing merge merging merge_commits squash squashing squash_merges",
  units: "metric imperial celsius fahrenheit",
});

/** Options that people choose between in everyday life. They count in statements of preference only. */
export const TASTES = wordMap({
  drink: "tea coffee espresso latte cappuccino matcha decaf cocoa juice soda water",
  alcohol: "beer wine cider whisky whiskey cocktails",
  seat: "window aisle",
  contact: "email emails phone calls call text texts texting sms slack chat whatsapp post",
  "time of day": "morning mornings afternoon afternoons evening evenings night nights",
  workplace: "remote remotely home office hybrid on-site onsite",
  transport: "train trains fly drive flying plane planes driving car bus cycling biking bike walking subway",
  pet: "cats dogs",
  length: "short brief concise terse long detailed verbose thorough",
  tone: "formal casual informal",
  cuisine: "italian thai mexican japanese chinese indian french korean greek vietnamese",
  landscape: "beach beaches mountains city countryside",
  season: "spring summer autumn fall winter",
  "book format": "paperbacks paperback hardcovers ebooks e-books audiobooks",
  colour: "red blue green yellow purple orange pink",
});

/** Only one out of each of these sets holds at a time, even where no word says that it replaced another. */
export const SUBSTITUTES = [
  wordSet("npm pnpm yarn"),
  wordSet("pipenv poetry uv"),
  wordSet("tabs spaces"),
  wordSet("maven gradle"),
  wordSet("git mercurial subversion"),
];

/** Other spellings of one name. */
export const SPELLINGS = wordMap({
  postgres: "postgresql pg psql",
  mongodb: "mongo",
  node: "node.js nodejs",
  go: "golang",
  kubernetes: "k8s",
  typescript: "ts",
  javascript: "js",
  react: "react.js reactjs",
  vue: "vue.js vuejs",
  "next.js": "nextjs",
  rails: "ruby_on_rails",
  vscode: "vs_code visual_studio_code",
  gcp: "google_cloud google_cloud_platform",
  aws: "amazon_web_services",
  macos: "mac osx mac_os",
  subversion: "svn",
  "new york": "nyc new_york_city",
  "san francisco": "sf",
  "los angeles": "la",
  usa: "us united_states america",
  uk: "united_kingdom britain",
  enabled: "true on yes",
  disabled: "false off no",
  daily: "every_day once_a_day each_day",
  nightly: "every_night each_night",
  weekly: "every_week once_a_week each_week",
  monthly: "every_month once_a_month each_month",
  hourly: "every_hour once_an_hour",
  "12:00": "noon midday",
  "0:00": "midnight",
});

const VERSION = /(?: version | v| |@)\d+(?:\.[\dx]+)*(?: lts)?$| (?:mode|theme)$/;

/** The role that a well-known thing fills, whatever version is named: "database" for "PostgreSQL 16". */
export function categoryOf(phrase: string): string | undefined {
  const name = phrase.toLowerCase().replace(VERSION, "").replace("_case", "case");
  return /^\w+ spaces$/.test(name) ? "indentation" : CATEGORIES.get(SPELLINGS.get(name) ?? name);
}
