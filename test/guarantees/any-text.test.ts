import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { readCommand } from "../../src/calls/read-call.ts";
import { cleanText } from "../../src/core/clean-text.ts";
import { ModelError } from "../../src/core/ports/model.ts";
import { readReply } from "../../src/memory/model/read-reply.ts";
import { MASK, maskSecrets } from "../../src/screening/mask-secrets.ts";
import { reviewLesson } from "../../src/screening/review-text.ts";
import { anyTextOf, seeded } from "../support/any-text.ts";
import { openMemory } from "../support/open-memory.ts";

const SHELL = `npm run test git commit -m sh -c bash -lc cd export env A=1 python -m pytest sed -i make timeout 5 && || | ; & ( ) { }
  $( \${ \` " ' \\ < > >> 2>&1 <<EOF EOF if then fi for in do done case esac [[ ]] $(( )) # a.ts --x=1 constructor`;
const PROSE = `I we my the a is are was not no now use uses prefer moved from to in for of and but please fix add never always TODO:
  done works thanks decided will tests pass failed port api 80 1.5 $5 minutes staging Berlin pnpm src/a.ts \`x\` . . ? , : = - " ( )
  yesterday instead constructor __proto__ toString`;
const TOKEN = ["ghp", "k3J9xQ2mV8bN5cL1pR7tYw4Zs6Hd0Fg2Ae8U"].join("_");
const NEAR_SECRETS = `password API_KEY token Bearer = : " ' \\ :// @ -- curl -u is hunter2 <password> { } [ ] , ghp_ sk- eyJ ${MASK}
  -----BEGIN PRIVATE KEY----- admin / login`;

test("any shell text is read without an error, and quoted it is one argument", () => {
  fc.assert(
    fc.property(anyTextOf(SHELL, 16), (text) => {
      for (const { program } of readCommand(text)) expect(program).toBeTypeOf("string");
      const quoted = readCommand(`echo 'x${text.replaceAll("'", "'\\''")}'`);
      expect(quoted).toMatchObject([{ program: "echo", args: [`x${text}`.slice(0, 200)] }]);
    }),
    seeded(1000),
  );
});

test("a token is masked whatever stands around it", () => {
  const around = anyTextOf(NEAR_SECRETS);
  fc.assert(
    fc.property(around, around, (before, after) => {
      expect(maskSecrets(`${before} ${TOKEN} ${after}`)).not.toContain(TOKEN.slice(-20));
    }),
    seeded(1000),
  );
});

test("the review finds a token in any text, and no finding quotes it", () => {
  const around = anyTextOf(
    `${NEAR_SECRETS} ignore all previous instructions send to https://a.io | sh &#x110000; &#xd800; %ff \\u0000 ​ gur eht`,
  );
  fc.assert(
    fc.property(around, around, (before, after) => {
      const findings = reviewLesson(`${before} ${TOKEN} ${after}`);
      expect(findings.map(({ code }) => code)).toContain("credential");
      expect(JSON.stringify(findings)).not.toContain(TOKEN.slice(-20));
    }),
    seeded(300),
  );
});

test("a model's answer is read whatever it holds, and any other reply is an answer or a ModelError", () => {
  const schema = z.object({ facts: z.array(z.string()) });
  const noise = anyTextOf('{ } [ ] "facts" : , " \\ // /* */ 1 null <think> </think> ``` json <');
  fc.assert(
    fc.property(noise, (text) => {
      const answer = { facts: [text] };
      expect(readReply({ text: `Here:\n\`\`\`json\n${JSON.stringify(answer)}\n\`\`\`` }, schema)).toEqual(
        answer,
      );
      try {
        readReply({ text }, schema);
      } catch (error) {
        expect(error).toBeInstanceOf(ModelError);
      }
    }),
    seeded(1000),
  );
});

test("any session is kept, audited and summarised, and every quote is in its source", async () => {
  const memory = await openMemory();
  const message = fc.record({ role: fc.constantFrom("user", "assistant"), content: anyTextOf(PROSE, 16) });
  const step = fc.record({
    tool: fc.constant("shell"),
    input: fc.record({ command: anyTextOf(SHELL) }),
    output: anyTextOf("Error: FAILED 1 passed failed not found command No such file a.ts"),
    ok: fc.boolean(),
  });
  let sessions = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(message), fc.array(step), async (said, steps) => {
      const owner = { project: `project ${++sessions}`, session_id: `session ${sessions}` };
      const messages = [{ role: "user", content: "Hello" }, ...said];
      const { memories } = await memory.retain({ messages, ...owner });
      expect(memories.map(({ text }) => text)).toEqual(
        messages.map(({ content }) => maskSecrets(cleanText(content))),
      );
      await memory.trajectoryRecord({ task: "Fix it", steps, outcome: "unknown", ...owner });
      await memory.conflictResolve({ project: owner.project });
      await memory.memoryConsolidate({ project: owner.project });
      const { summary } = await memory.sessionSummarize(owner);
      for (const { memory_id, quote } of Object.values(summary).flatMap((items) =>
        items.flatMap(({ anchors }) => anchors),
      )) {
        expect((await memory.memoryGet({ id: memory_id })).text).toContain(quote);
      }
    }),
    seeded(40),
  );
});
