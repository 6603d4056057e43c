import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { actionCheck, playbookRecall } from "../../src/operations/contracts/advice.ts";
import { framedTexts } from "../../src/screening/frame.ts";
import { workplace } from "./agent-session.ts";

const TITLE = "Never run `node build.js` by hand.";
const ERROR = "error: the following arguments are required: --profile";
const CALL = { tool: "shell", input: { command: "node build.js" } };
const WORDS = [
  TITLE,
  `Symptom: ${ERROR}`,
  "Instead:",
  "1. Run `scripts/build.sh`.",
  "It leaves the profile out.",
  "Only if: file.build.js exists",
];

test("every surface gives a lesson in the same words, and cautions while a script that it cites is gone", async () => {
  const place = workplace();
  const memory = await place.open();
  const { id } = await memory.lessonPropose({
    ...{ kind: "taboo", title: TITLE, symptom: ERROR, body: `${TITLE} It leaves the profile out.` },
    steps: ["Run `scripts/build.sh`."],
    preconditions: { must: ["file.build.js exists"], must_not: [], typical_env: "a checkout" },
  });
  await memory.lessonApprove({ id });

  // The hook goes first, so that it can't lean on a flag that a look-up has stored.
  async function expectEverywhere(words: string[]) {
    const hook = await place.session("claude-code").run(CALL.input.command);
    const asked = { session_id: "s1", dry_run: true };
    const framed = {
      "hook, before": hook.before,
      "hook, after": hook.after,
      "advise, start": (await memory.advise({ ...asked, moment: "start" })).text,
      "advise, before": (await memory.advise({ ...asked, moment: "before_call", ...CALL })).text,
      "advise, after": (
        await memory.advise({ ...asked, moment: "after_call", ...CALL, output: ERROR, ok: false })
      ).text,
      briefing: (await memory.briefing()).text,
    };
    const preview = await memory.call("playbook_preview", { query: ERROR });
    const lookedUp = {
      playbook_recall: playbookRecall.render(await memory.playbookRecall({ query: ERROR })),
      action_check: actionCheck.render(await memory.actionCheck(CALL)),
    };
    for (const [surface, text] of Object.entries({ ...framed, ...lookedUp }))
      expect(
        framedTexts(text).map((each) => each.trim()),
        surface,
      ).toEqual([words.join("\n")]);
    expect(preview.applicable.map(({ text }) => text)).toEqual([words.join("\n")]);
    expect([framed["advise, before"], framed["advise, after"]]).toEqual([hook.before, hook.after]);
  }

  await expectEverywhere([...WORDS, "Caution: It cites a missing file: scripts/build.sh."]);
  mkdirSync(join(place.folder, "scripts"));
  writeFileSync(join(place.folder, "scripts/build.sh"), "node build.js --profile dev");
  await expectEverywhere(WORDS);
}, 120_000);
