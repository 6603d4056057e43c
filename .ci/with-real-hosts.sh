#!/usr/bin/env bash
# Runs a command where the pinned coding agents are installed and only loopback can be reached:
#   .ci/with-real-hosts.sh npx vitest run --config test/real-hosts/vitest.config.ts
set -euo pipefail

pins=$(dirname "$0")/real-hosts/package.json
prefix=${REAL_HOSTS_PREFIX:-${TMPDIR:-/tmp}/hardwon-real-hosts}
if ! cmp --silent "$pins" "$prefix/installed"; then
  mkdir -p "$prefix"
  cp "$pins" "$prefix/package.json"
  npm install --prefix "$prefix" --silent --no-audit --no-fund
  cp "$pins" "$prefix/installed"
fi

export REAL_HOSTS_BIN=$prefix/node_modules/.bin
exec unshare --map-root-user --net sh -c 'ip link set lo up && exec "$@"' sh "$@"
