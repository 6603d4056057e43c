#!/usr/bin/env bash
# Runs a command with another Node, from conda-forge, first on the PATH: .ci/with-node.sh 26 npm --version
set -euo pipefail

version=$1
shift
prefix=${TMPDIR:-/tmp}/hardwon-node-$version
if [ ! -x "$prefix/bin/node" ]; then
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "nodejs=$version"
fi

# Where a native module has to be compiled, it needs this Node's headers.
PATH=$prefix/bin:$PATH npm_config_nodedir=$prefix exec "$@"
