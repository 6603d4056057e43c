/** Names that are surely programs: recognised in running text, and never taken for a slip of the finger. */
export const WELL_KNOWN_PROGRAMS: ReadonlySet<string> = new Set(
  `git gh npm npx pnpm pnpx yarn bun bunx node deno tsc tsx jest vitest mocha eslint prettier biome python python3 pip pip3
  pipx uv uvx poetry conda pytest tox nox ruff black mypy cargo rustc rustup go make gmake cmake ninja just bazel gcc clang
  java javac mvn mvnw gradle gradlew dotnet ruby gem bundle rake php composer docker docker-compose podman kubectl helm
  terraform aws gcloud curl wget ssh scp rsync sudo rm chmod apt apt-get apk brew psql mysql sqlite3`.split(
    /\s+/,
  ),
);
