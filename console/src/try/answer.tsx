import { FlaskConical } from "lucide-react";
import type { ReactNode } from "react";
import { DEFAULT_LIMIT } from "../../../src/core/records/delivery.ts";
import type { InputOf, OutputOf } from "../api/types.ts";
import { useOperation } from "../api/use-operation.ts";
import { Badge } from "../parts/badge.tsx";
import { readFacts, writeFacts } from "../parts/environment-text.ts";
import { count, factText } from "../parts/format.ts";
import { Panel } from "../parts/page.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { Prose } from "../parts/text.tsx";
import { Link } from "../shell/address.tsx";
import type { Trial } from "./use-trial.ts";
import { type Answers, Verdicts } from "./verdicts.tsx";

type Advice = OutputOf<"advise">;

/** Output counts as a failure only if something ran, so this stands in when no command is given. */
const SOME_PROGRAM = "./run";

interface AnswerProps {
  trial: Trial;
  project: string | undefined;
  answers: Answers;
}

/** What the agent gets, and beneath it each lesson on the matter, clause by clause. */
export function Answer({ trial, project, answers }: AnswerProps): ReactNode {
  const { moment, text, command, facts } = trial;
  const place = { project, environment: readFacts(facts).environment };
  const isLookup = moment === "lookup";
  const query = { start: "", before_call: command, after_call: text, prompt: text, lookup: text }[moment];
  const hasQuery = query.trim() !== "";
  const isAsked = hasQuery || moment === "start";

  const advice = useOperation(
    "advise",
    { ...askOf(trial), ...place },
    { enabled: isAsked && !isLookup, keep: true },
  );
  const confirm = isLookup ? trial.confirm : undefined;
  const preview = useOperation(
    "playbook_preview",
    { query, confirm, ...place },
    { enabled: hasQuery, keep: true },
  );
  if (!isAsked) {
    const hint =
      "The agent's answer appears as you type, with the conditions that let each lesson through or hold it back.";
    return (
      <Empty
        Icon={FlaskConical}
        title={
          moment === "before_call"
            ? "Start with a command"
            : moment === "prompt"
              ? "Start with a prompt"
              : "Start with an error"
        }
        text={hint}
      />
    );
  }

  const lookedUp = preview.data?.applicable.slice(0, DEFAULT_LIMIT) ?? [];
  const given = (isLookup ? lookedUp : (advice.data?.items ?? [])).map(({ id }) => id);
  const explained = hasQuery ? (preview.data?.blocked ?? []).map(({ id }) => id) : [];
  return (
    <>
      {isLookup ? (
        preview.data && <Told text={lookedUp.map(({ text }) => text).join("\n\n")} project={project} />
      ) : (
        <Loaded from={advice}>
          {({ text, denied, blocked_by }) => (
            <>
              <Told text={text} denied={denied} project={project} />
              <Withheld blocks={blocked_by.filter(({ id }) => !explained.includes(id))} />
            </>
          )}
        </Loaded>
      )}
      {hasQuery && !(advice.error && !isLookup) && (
        <Loaded from={preview}>
          {(data) => (
            <>
              <Verdicts preview={data} given={given} answers={answers} />
              {Object.keys(data.environment).length > 0 && (
                <details>
                  <summary>It went by {count(Object.keys(data.environment).length, "fact")}</summary>
                  <pre>{writeFacts(data.environment)}</pre>
                </details>
              )}
            </>
          )}
        </Loaded>
      )}
    </>
  );
}

function askOf({ moment, text, command }: Trial): InputOf<"advise"> {
  const session = { session_id: "try-it", dry_run: true, holdout: false };
  if (moment === "start") return { ...session, moment };
  if (moment === "prompt" || moment === "lookup") return { ...session, moment: "prompt", prompt: text };
  const call = { ...session, moment, tool: "shell", input: { command: command.trim() || SOME_PROGRAM } };
  return moment === "before_call" ? call : { ...call, output: text, ok: false };
}

function Told({
  text,
  denied,
  project,
}: {
  text: string;
  denied?: boolean;
  project: string | undefined;
}): ReactNode {
  return (
    <Panel title="What the agent is told" aside={denied && <Badge tone="bad">The call is denied</Badge>}>
      {text === "" ? (
        <p className="muted">
          An agent would be told nothing here.
          {!project && " Only shared lessons were tried, so choose a project."}
        </p>
      ) : (
        <pre className="told-text">{text}</pre>
      )}
    </Panel>
  );
}

function Withheld({ blocks }: { blocks: Advice["blocked_by"] }): ReactNode {
  if (blocks.length === 0) return null;
  return (
    <Panel title="Withheld">
      <ul className="divided">
        {blocks.map(({ id, title, part, condition, actual, reason }) => (
          <li key={id + condition}>
            <Link
              {...(id.startsWith("pre_") ? { to: "/precedents", params: { id } } : { to: `/lessons/${id}` })}
              className="title clamp"
            >
              <Prose text={title} />
            </Link>
            <p className="muted small">
              {part === "must" ? "Only if" : "Not if"} <code>{condition}</code>, and here that is{" "}
              {reason === "unknown" ? "unknown" : factText(actual)}.
            </p>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
