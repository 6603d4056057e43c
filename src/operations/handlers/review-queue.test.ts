import { expect, test } from "vitest";
import { active, ON_DOM, ON_LINUX, openGate, recordFailure, XPATH } from "../../../test/support/lessons.ts";

const TOPICS = [
  "the database migration holds a lock",
  "the Docker cache is stale",
  "eslint runs out of memory",
  "the dev server's port is taken",
  "snapshots differ by time zone",
  "the TLS certificate has expired",
  "the Redis connection pool is exhausted",
  "webpack can't resolve an alias",
  "the lockfile drifted from the manifest",
  "a submodule is detached",
  "the disk quota is exceeded",
  "the login cookie is dropped by Safari",
];

const WORDINGS = [
  (topic) => `What to do when ${topic}`,
  (topic) => `Handle it if ${topic}`,
  (topic) => `Sometimes ${topic}`,
  (topic) => `Workaround: ${topic}`,
];

test("300 proposals on 12 topics are 12 groups, the most frequent first", {
  timeout: 60_000,
}, async () => {
  const { maintainer, agent } = await openGate();
  for (const [rank, topic] of TOPICS.entries()) {
    for (let take = 0; take < 14 + 2 * rank; take++) {
      const title = `${WORDINGS[take % WORDINGS.length](topic)} (#${take})`;
      await agent.playbookSave({
        title,
        symptom: topic,
        steps: ["Read the log, clean up and run it again"],
        preconditions: ON_LINUX,
      });
    }
  }
  const queue = await maintainer.reviewQueue();
  expect(queue).toMatchObject({ pending: 300, total_groups: 12 });
  expect(queue.groups.map(({ lesson }) => lesson.symptom)).toEqual(TOPICS.toReversed());
  expect(queue.groups[0]).toMatchObject({ recurrence: 36, similar: { length: 35 } });
  expect((await maintainer.reviewQueue({ offset: 10, limit: 5 })).groups).toEqual(queue.groups.slice(10));
  expect((await agent.lessonList({ limit: 1 })).waiting).toBe(300);
});

test("many proposals on a single topic stay one group", async () => {
  const { maintainer } = await openGate();
  for (let take = 0; take < 60; take++) {
    await maintainer.playbookSave({
      ...XPATH,
      title: `${WORDINGS[take % WORDINGS.length](XPATH.symptom)} ${take}`,
    });
  }
  expect((await maintainer.reviewQueue()).total_groups).toBe(1);
});

test("at equal recurrence the riskier comes first, and a repeat counts as recurrence", async () => {
  const { maintainer, agent } = await openGate();
  await agent.playbookSave(XPATH);
  await agent.lessonPropose({ kind: "rule", title: "Squash before merging", body: "Always squash." });
  const kinds = async () => (await maintainer.reviewQueue()).groups.map(({ lesson }) => lesson.kind);
  expect(await kinds()).toEqual(["rule", "playbook"]);
  for (let repeat = 0; repeat < 2; repeat++) await agent.playbookSave(XPATH);
  expect(await kinds()).toEqual(["playbook", "rule"]);
});

test("a card holds the diff, the real failure, and where it would have fired", async () => {
  const { maintainer, agent } = await openGate();
  const { id } = await active(maintainer);
  await recordFailure(agent, "s1");
  await agent.playbookRecall({ ...ON_DOM, session_id: "s2" });
  await agent.playbookRecall({ ...ON_DOM, session_id: "s3", environment: { renderer: "canvas" } });
  await agent.playbookSave({ id, steps: [XPATH.steps[0], "Wait for it"], evidence: ["s1"] });
  const [card] = (await maintainer.reviewQueue()).groups;
  expect(card.diff.split("\n").filter((line) => !line.startsWith(" "))).toEqual([
    "- 2. Locate the element by it",
    "+ 2. Wait for it",
  ]);
  expect(card.failure).toMatchObject({ session_id: "s1", text: expect.stringContaining("node e2e.js") });
  expect(card.would_fire).toMatchObject({
    count: 2,
    of: 3,
    examples: [{ session_id: "s1" }, { session_id: "s2" }],
  });
});

test("a candidate expires after 30 days unreviewed, and that is logged", async () => {
  const { maintainer, passDays } = await openGate();
  const { id } = await maintainer.playbookSave(XPATH);
  passDays(29);
  expect((await maintainer.reviewQueue()).pending).toBe(1);
  passDays(1);
  await expect(maintainer.lessonApprove({ id })).rejects.toMatchObject({ code: "conflict" });
  expect((await maintainer.auditLog({ id })).events.at(-1).action).toBe("lesson_expired");
  expect((await maintainer.reviewQueue()).pending).toBe(0);
});
