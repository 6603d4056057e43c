#!/usr/bin/env bash
# Checks the built package: as a link to the clone, and as a tarball on the oldest supported Node and the newest LTS.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

npm_config_prefix="$scratch/global" npm link --silent --ignore-scripts
"$scratch/global/bin/hardwon" --version

npm pack --silent --ignore-scripts --pack-destination "$scratch" >/dev/null
npx publint --strict "$scratch"/*.tgz
for version in 20.12 26; do
  .ci/with-node.sh "$version" .ci/check-install.sh "$scratch"/*.tgz
done
