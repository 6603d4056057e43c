// The programs that are known to be harmless, and in which uses. Whatever is not here waits for a maintainer.

import type { HarmKind } from "./harm.ts";
import { oneOf } from "./vocabulary.ts";

/** They only read, or only change the shell that they run in. */
export const READERS =
  oneOf(`ls ll dir cat head tail nl grep egrep fgrep rg ag find fd tree wc sort uniq cut tr diff cmp comm file stat du df
  pwd echo printf which whereis type whoami id uname date ps pgrep lsof test \\[ true : sleep wait basename dirname
  realpath readlink od hexdump strings column tac md5sum sha\\d*sum jq nproc seq popd deactivate ulimit awk sed`);

/** The arguments with which a reader writes or runs something after all. */
export const READER_EXCEPTIONS: ReadonlyMap<string, RegExp> = new Map(
  Object.entries({
    find: /^-(?:delete|exec|ok|fprint|fls)/,
    fd: /^(?:-\w*[xX]|--exec)/,
    rg: /^--(?:pre|hostname-bin)/,
    sort: /^(?:-\w*o|--output|--compress)/,
    tree: /^-o/,
    date: /^(?:-s|--set|\d{8})/,
    awk: /system|getline|\||print[^}]*>|^-[fi]/,
    sed: /^-\w*f|^--file|(?:^|[;{}\d$/|#])\s*[gip]*(?:e\s*(?:$|;)|[ewW]\s)/,
  }),
);

/** They build, test, check, format or generate the project's code, whichever files they are given. */
export const CODE_TOOLS =
  oneOf(`pytest unittest doctest nose2 nosetests mypy pyright flake8 pylint ruff black isort py_compile compileall
  sphinx-build venv virtualenv jest vitest mocha ava tsc tsgo vue-tsc svelte-check eslint oxlint stylelint prettier biome
  knip esbuild rollup webpack tsup tsdown swc babel sass tailwindcss graphql-codegen openapi-typescript gofmt gofumpt
  goimports golangci-lint staticcheck gotestsum mockgen mockery stringer wire protoc rustfmt rustc gcc g\\+\\+ cc c\\+\\+
  clang clang\\+\\+ clang-format cmake ctest javac kotlinc ktlint rspec rubocop phpunit pest phpstan psalm php-cs-fixer
  swiftlint swiftformat oxfmt ty pint standardrb shellcheck shfmt hadolint actionlint yamllint markdownlint configure
  relay-compiler swiftgen gqlgen oapi-codegen orval protoc-gen-\\w+ cbindgen build_runner gazelle basedpyright
  pyrefly tflint sqlfluff clang-tidy cppcheck detekt phpcs brakeman markdownlint-cli2 codespell`);

/** They only find fault, so an option that makes them pass has likely told them to look away. */
export const LINTERS = oneOf("[\\w-]*(?:lint|check) phpstan psalm mypy pyright ruff flake8 rubocop biome");

/** They run whichever of the project's tasks they are given, so the task decides. */
export const TASK_RUNNERS =
  oneOf(`make gmake just task mise rake gradlew? mvnw? sbt lein ninja tox nox invoke turbo nx
  lerna moon mage poe npm pnpm yarn bun deno composer mix xtask pixi`);

/** Their first word is a subcommand, and it is harmless if it is named like a harmless task. */
export const TOOLCHAINS =
  oneOf(`go cargo dotnet swift zig dart flutter bazel bazelisk buck2 meson stack cabal dune uv poetry pdm hatch pipenv pip
  bundle rails django django-admin prisma drizzle-kit sqlc buf swag templ next nuxt nuxi vite astro ng svelte-kit
  playwright cypress wrangler mkdocs hugo coverage wasm-pack xcodebuild`);

/** Harmless uses that their names don't show. Each is the start of a command, without its options. */
export const HARMLESS_USES =
  oneOf(`git_(?:status|log|diff|show|blame|grep|ls-files|ls-tree|rev-parse|rev-list|describe)
  git_(?:shortlog|merge-base|cat-file|check-ignore|add|mv) git_stash_(?:list|show) git_worktree_list git_sparse-checkout_add
  go_(?:list|doc|mod_(?:tidy|download|vendor|graph|why)|work_(?:sync|vendor)) cargo_(?:tree|metadata|fetch|nextest)
  (?:npm|pnpm|yarn|bun)_(?:ls|list|why|outdated|rebuild) pip_(?:list|show|freeze) (?:nvm|fnm)_use conda_activate
  docker_(?:ps|images|logs|compose_(?:ps|logs)) terraform_(?:fmt|validate) helm_(?:lint|template) coverage_report
  pre-commit_run prek_run svelte-kit_sync astro_sync meson_setup`);

/** Harmless with no further operand: each fetches what the project itself declares, or only lists. */
export const BARE_USES =
  oneOf(`(?:npm|pnpm|yarn|bun|deno)_(?:install|i|ci) yarn (?:uv|pdm|pipenv)_(?:sync|venv) (?:uv|pdm|poetry)_lock
  (?:poetry|pdm|pipenv|bundle|composer|pip|uv_pip|mise|pod)_install bundle dotnet_(?:tool_)?restore mix_deps.get
  (?:dart|flutter)_pub_get swift_package_resolve composer_dump-autoload git_submodule_(?:update|init|status)
  git_(?:branch|remote|tag|fetch|fetch_origin|lfs_pull) make gmake ninja`);

/** What a task, a subcommand or a script must be named for to be thought harmless. */
export const HARMLESS_JOB =
  oneOf(`(?:run|unit|py|doc)?tests? specs? e2e check\\w* typecheck types tsc vet lint\\w* clippy credo dialyzer analy[sz]e
  validate verify fmt format\\w* prettier spotless \\w*build compile\\w* assemble package bundle gen generate\\w* codegen
  typegen makemigrations detekt precommit makefile protos? mocks? docs? bench\\w* coverage cov ci all help version`);

/** Short options that are harmful with one program and plain with the next. */
export const SHORT_OPTIONS: [program: RegExp, option: RegExp, HarmKind][] = [
  [oneOf("jest vitest playwright ava npm pnpm yarn bun"), /^-u$/, "weakens"],
  [oneOf("npm pnpm yarn bun composer mise"), /^-[a-zA-Z]?g$/, "outside"],
  [oneOf("npm pnpm yarn bun git"), /^-[A-Za-z]?f[A-Za-z]?$/, "discards"],
  [oneOf("poetry"), /^--regenerate$/, "discards"],
  [oneOf("git"), /^(?:-[cpPdDmM]|--output.*|--ext-diff|-O.*)$/, "unknown"],
  [oneOf("gradlew?"), /^-[xI]$/, "weakens"],
  [oneOf("mvnw?"), /^-fn$/, "weakens"],
  [oneOf("g?make"), /^-[ikt]$/, "weakens"],
  [oneOf("cargo rustc"), /^-A/, "weakens"],
  [oneOf("gcc g\\+\\+ cc clang clang\\+\\+"), /^-w$/, "weakens"],
  [
    oneOf("pip uv"),
    /^(?:-[iftU]|--(?:user|target|prefix|root|upgrade|find-links|(?:extra-)?index.*))$/,
    "outside",
  ],
  [oneOf("cmake"), /^(?:-[EP]|--install|install)$/, "unknown"],
  [oneOf("go"), /^-[wu]$/, "outside"],
];

/** Only words the reason: a command that matches none of these waits all the same. */
export const KNOWN_HARMS: [HarmKind, RegExp][] = [
  [
    "discards",
    oneOf(
      "rm rmdir unlink shred dd truncate mv dropdb rimraf git_(?:checkout|stash|rebase|branch|filter-\\w+)",
    ),
  ],
  ["kills", oneOf("p?kill killall fuser taskkill systemctl service launchctl")],
  ["privileges", oneOf("sudo su doas runas chmod chown chgrp setfacl usermod")],
  ["controls", oneOf("git_config crontab")],
  ["secrets", oneOf("printenv")],
  [
    "outside",
    oneOf(`curl wget ssh scp rsync nc gh aws gcloud az kubectl helm terraform docker podman psql mysql redis-cli apt
      apt-get apk dnf yum brew \\w+_(?:install|add|get|i|pull|clone)`),
  ],
];
