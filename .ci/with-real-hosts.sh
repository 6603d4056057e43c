#!/usr/bin/env bash
# Runs a command where the pinned coding agents and PowerShell are installed and only loopback can be reached:
#   .ci/with-real-hosts.sh npx vitest run --config test/real-hosts/vitest.config.ts
set -euo pipefail

if ! command -v ip >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends iproute2
fi

pins=$(dirname "$0")/real-hosts/package.json
prefix=${REAL_HOSTS_PREFIX:-${TMPDIR:-/tmp}/hardwon-real-hosts}
if ! cmp --silent "$pins" "$prefix/installed"; then
  mkdir -p "$prefix"
  cp "$pins" "$prefix/package.json"
  npm install --prefix "$prefix" --silent --no-audit --no-fund
  cp "$pins" "$prefix/installed"
fi

powershell=7.6.6
export POWERSHELL_PREFIX=${TMPDIR:-/tmp}/hardwon-powershell-$powershell
if [ ! -x "$POWERSHELL_PREFIX/bin/pwsh" ]; then
  micromamba create --yes --quiet --prefix "$POWERSHELL_PREFIX" --override-channels --channel conda-forge "powershell=$powershell"
fi

export REAL_HOSTS_BIN=$prefix/node_modules/.bin
exec unshare --map-root-user --net sh -c 'ip link set lo up && exec "$@"' sh "$@"
