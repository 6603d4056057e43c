#!/usr/bin/env bash
# Runs a command beside a throwaway PostgreSQL with pgvector, whose URL it gets as TEST_POSTGRES_URL.
set -euo pipefail

prefix=${TEST_POSTGRES_PREFIX:-${TMPDIR:-/tmp}/hardwon-postgres}
if [ ! -x "$prefix/bin/pg_ctl" ] || [ -z "$(find "$prefix" -name vector.control -print -quit)" ]; then
  if ! command -v micromamba >/dev/null; then
    echo "Install micromamba, or point TEST_POSTGRES_PREFIX at a PostgreSQL that has pgvector." >&2
    exit 1
  fi
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge postgresql "pgvector>=0.8"
fi

cluster=$(mktemp -d)
# PostgreSQL refuses to run as root.
unprivileged=()
if [ "$(id -u)" = 0 ]; then
  chown nobody "$cluster"
  unprivileged=(setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups)
fi

# bench:server restarts the server through this script.
export TEST_POSTGRES_CTL=$cluster/pg_ctl
cat >"$TEST_POSTGRES_CTL" <<SCRIPT
#!/bin/sh
cd "$cluster" && exec ${unprivileged[*]-} "$prefix/bin/pg_ctl" --silent --pgdata data --log server.log "\$@"
SCRIPT
chmod +x "$TEST_POSTGRES_CTL"
trap '"$TEST_POSTGRES_CTL" stop --mode immediate || true; rm -rf "$cluster"' EXIT

password=$(node -p 'crypto.randomUUID()')
port=$(node -e 'const probe = net.createServer().listen(0, "127.0.0.1", () => { console.log(`${probe.address().port}`); probe.close(); })')
(umask 077 && echo "$password" >"$cluster/password" && chown --reference "$cluster" "$cluster/password")

# ICU sorts by language, as most servers do, so a query that leans on the server's collation fails here.
"$TEST_POSTGRES_CTL" initdb --options "--no-sync --username postgres --auth scram-sha-256 --pwfile password \
  --encoding UTF8 --locale C --locale-provider icu --icu-locale en"
cat >>"$cluster/data/postgresql.conf" <<SETTINGS
listen_addresses = '127.0.0.1'
port = $port
unix_socket_directories = ''
shared_buffers = 256MB
fsync = ${TEST_POSTGRES_FSYNC:-off}
SETTINGS
"$TEST_POSTGRES_CTL" start || { cat "$cluster/server.log" >&2; exit 1; }

TEST_POSTGRES_URL="postgres://postgres:$password@127.0.0.1:$port/postgres" "$@"
