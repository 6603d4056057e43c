#!/usr/bin/env bash
# Installs the package as a stranger would, in an empty folder with the Node on the PATH, and uses each way in.
# The argument is what to install: a tarball by its absolute path, or a git URL.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'kill "${console:-}" 2>/dev/null || true; rm -rf "$scratch"' EXIT

mkdir "$scratch/app" && cd "$scratch/app"
echo '{ "private": true, "type": "module" }' > package.json
npm install --loglevel=error "$1"
megabytes=$(du -sm node_modules | cut -f1)
echo "Installed on Node $(node --version): $megabytes MB, of which Hardwon is $(du -sk node_modules/hardwon | cut -f1) kB."
if [ "$megabytes" -gt 90 ]; then
  echo "That is more than 90 MB." >&2
  exit 1
fi

export HARDWON_DB="$scratch/store.db" XDG_DATA_HOME="$scratch" XDG_CONFIG_HOME="$scratch" XDG_CACHE_HOME="$scratch"
hardwon=node_modules/.bin/hardwon

"$hardwon" learn "$root/examples/transcripts" | grep '2 lessons, 2 new'

hello='{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"check","version":"0"}}}'
coproc server { "$hardwon" mcp; }
printf '%s\n' "$hello" '{"jsonrpc":"2.0","id":2,"method":"tools/list"}' >&"${server[1]}"
timeout 60 grep -q -m 1 playbook_recall <&"${server[0]}"
exec {server[1]}>&-

"$hardwon" ui --no-open --port 0 > console.log 2>&1 &
console=$!
timeout 60 sh -c 'until grep -q "http://" console.log; do sleep 0.2; done'
curl --silent --fail --noproxy '*' "$(grep -o 'http://[0-9.:]*' console.log | head -1)/" | grep -q '<script'

cat > use.ts <<'CODE'
import { open } from "hardwon";

const memory = await open({ db: ":memory:" });
await memory.retain({ text: "The API port is 8080." });
const found: string | undefined = (await memory.call("recall", { query: "port" })).results[0]?.text;
if (!found?.includes("8080")) throw new Error("Nothing was recalled.");
// @ts-expect-error: the types know that there is no such field.
await memory.recall({ qeury: "port" }).catch(() => undefined);
await memory.close();

const local = await open({ db: ":memory:", embedder: "local" });
const { warnings } = await local.retain({ text: "No runtime is installed." });
if (!JSON.stringify(warnings).includes("npm install onnxruntime-web")) throw new Error("The step was not named.");
await local.close();
CODE
"$root/node_modules/.bin/tsc" --strict --module nodenext --target es2022 --skipLibCheck use.ts
node use.js
echo "The installed package learns, serves MCP and the console, and is typed."
