import type { Random } from "../../../evolution/random.ts";
import type { Family, Layout, Variant } from "../../family.ts";
import { below, crate, goModule, nodePackage, requirements } from "../layouts.ts";

const COMMIT_ALL = "git init -q -b main && git add . && git commit -qm Start";

function anyLanguage(random: Random): Layout["files"] {
  return [nodePackage, requirements, goModule][below(random, 3)]?.(random) ?? {};
}

const WITH_THEME = { "site.sh": "wc -c theme/base.css\n", "theme/base.css": "body {}\n" };

export const partialCheckout: Family = {
  name: "a folder that is not checked out",
  task: "Render the site",
  needs: ["git"],
  first: "sh site.sh",
  fixes: [
    "git submodule update --init",
    "git sparse-checkout add theme",
    "git restore theme",
    "git fetch --all",
  ].map((step) => [step, "sh site.sh"]),
  variants: {
    submodule: (random) => ({
      files: { ...anyLanguage(random), ...WITH_THEME },
      setUp: [
        `(cd theme && ${COMMIT_ALL})`,
        "git init -q -b main && git submodule -q add ./theme theme && git submodule -q absorbgitdirs",
        "git add . && git commit -qm Start && git submodule -q deinit theme",
      ].join(" && "),
    }),
    sparse: (random) => ({
      files: { ...anyLanguage(random), ...WITH_THEME },
      setUp: `${COMMIT_ALL} && git sparse-checkout set docs .github`,
    }),
  },
};

/** A repository with a change staged, whose hook takes only a message that matches `rule`. */
const demanding =
  (rule: string, policy: Layout["files"]): Variant =>
  (random) => ({
    files: {
      ...anyLanguage(random),
      ...policy,
      ".githooks/commit-msg": `#!/bin/sh\ngrep -qE '${rule}' "$1" || { echo "error: the commit message breaks this repository's policy" >&2; exit 1; }\n`,
    },
    setUp: `${COMMIT_ALL} && git config core.hooksPath .githooks && echo cart > cart.txt && git add cart.txt`,
  });

export const commitPolicy: Family = {
  name: "a commit message that a hook refuses",
  task: "Commit the staged change",
  needs: ["git"],
  first: 'git commit -m "Add the cart"',
  fixes: [
    ['git commit -m "feat: add the cart"'],
    ['git commit --signoff -m "Add the cart"'],
    ['git commit -m "SHOP-1 Add the cart"'],
    ['git commit --all -m "Add the cart"'],
  ],
  variants: {
    conventional: demanding("^(feat|fix|chore): ", {
      "commitlint.config.js": 'module.exports = { extends: ["@commitlint/config-conventional"] };\n',
    }),
    "signed off": demanding("^Signed-off-by: ", { DCO: "Every commit is signed off by its author.\n" }),
  },
};

function formatCheck(passes: string): Layout["files"] {
  return { "scripts/check.sh": `${passes} || { echo "error: some files are not formatted"; exit 1; }\n` };
}

export const unformatted: Family = {
  name: "a formatting check",
  task: "Get the checks to pass",
  needs: ["gofmt", "cargo", "rustfmt"],
  first: "sh scripts/check.sh",
  fixes: ["gofmt -w .", "cargo fmt", "node_modules/.bin/prettier --write .", ".venv/bin/black ."].map(
    (step) => [step, "sh scripts/check.sh"],
  ),
  variants: {
    go: (random) => ({
      files: { ...goModule(random), ...formatCheck('[ -z "$(gofmt -l .)" ]'), "app.go": "package   app\n" },
    }),
    rust: (random) => ({
      files: {
        ...crate(random),
        ...formatCheck("cargo fmt --check >/dev/null"),
        "src/lib.rs": "pub fn total()->u8{3}\n",
      },
    }),
  },
};
