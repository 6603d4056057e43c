import { type ReactNode, useEffect, useRef, useState } from "react";
import { headingOfEcho } from "../../../src/core/records/lesson-view.ts";
import { CallError, call } from "../api/call.ts";
import { nextStepOf } from "../api/for-people.ts";
import type { Environment, InputOf, Lesson } from "../api/types.ts";
import { useChange, useOperation } from "../api/use-operation.ts";
import { Dialog } from "../parts/dialog.tsx";
import { readFacts, writeFacts } from "../parts/environment-text.ts";
import { Field, Form, type Values } from "../parts/form.tsx";
import { Failure } from "../parts/states.tsx";
import { useKept } from "../parts/use-kept.ts";
import { useProject } from "../shell/address.tsx";
import { notify } from "../shell/notices.tsx";
import { ConditionField } from "./condition-field.tsx";
import { referenceTo } from "./reference.ts";

const TEXT_FIELDS = {
  title: { label: "Title" },
  symptom: { label: "Symptom" },
  root_cause: { label: "Cause" },
  steps: { label: "Steps", hint: "An empty line starts the next step." },
  body: { label: "Text" },
};

const CONDITION_FIELDS = [
  { name: "must", label: "Only if", hint: "One condition a line, such as: dep.react matches >=18" },
  { name: "must_not", label: "Not if", hint: "Such as: renderer in (canvas, webgl)" },
  {
    name: "typical_env",
    label: "Typically",
    hint: "One fact a line, such as: os = linux. It must meet the conditions.",
  },
] as const;

const PAUSE_MS = 300;

interface EditDialogProps {
  lesson: Lesson;
  onSaved(edited: Lesson): void;
  onClose(): void;
}

/** What is typed stays with its version until it is saved or discarded, however the dialog is left. */
export function EditDialog({ lesson, onSaved, onClose }: EditDialogProps): ReactNode {
  const [draft, setDraft] = useKept<Values>(`edit ${lesson.id} ${lesson.version}`);
  const [before, chosen] = [textsOf(lesson), useProject()];
  const [values, project] = [{ ...before, ...draft }, lesson.project ?? chosen];
  const type = (name: string, text: string): void => setDraft({ ...draft, [name]: text });

  const [active, setActive] = useState<string>();
  const fields = useRef<HTMLDivElement>(null);
  const [paused, checkNow] = usePaused(JSON.stringify(conditionsOf(lesson, values)));
  const live = useOperation(
    "condition_check",
    { preconditions: JSON.parse(paused), project },
    { keep: true },
  ).data;
  // A rule or a fact needs no conditions, so their absence is no fault until some are typed.
  const unconditional = !lesson.preconditions && !changesTo(lesson, values).preconditions;
  const check = live && unconditional ? { ...live, remarks: [] } : live;

  const save = useChange(async () => {
    const changes = changesTo(lesson, values);
    if (Object.values(changes).every((change) => change === undefined)) return onClose();
    if (changes.preconditions) {
      checkNow();
      const { remarks } = await call("condition_check", { preconditions: changes.preconditions, project });
      const fault = remarks.find(({ blocks }) => blocks);
      if (fault) return reveal(fields.current?.querySelector(`[name=${fault.field}]`));
    }
    const edited = await call("lesson_edit", { ...referenceTo(lesson), ...changes });
    if (edited.checks.security.verdict === "failed") throw refusalOf(edited);
    notify(`Saved as version ${edited.version}`, nextStepOf(edited));
    setDraft(undefined);
    onClose();
    onSaved(edited);
  });

  return (
    <Dialog title="Edit the lesson" wide onClose={onClose}>
      <Form onSubmit={() => save.isPending || save.mutate()}>
        {Object.entries(TEXT_FIELDS).map(
          ([name, field]) =>
            before[name] !== undefined && (
              <Field key={name} {...field}>
                <textarea
                  name={name}
                  value={values[name]}
                  onChange={({ target }) => type(name, target.value)}
                />
              </Field>
            ),
        )}
        <div ref={fields} className="stack">
          {CONDITION_FIELDS.map((field) => (
            <ConditionField
              key={field.name}
              {...field}
              value={values[field.name] ?? ""}
              check={check}
              active={active === field.name}
              onFocus={() => setActive(field.name)}
              onChange={(text) => type(field.name, text)}
            />
          ))}
        </div>
        {save.error && <Failure error={save.error} />}
        <div className="row dialog-foot">
          <p className="muted small grow wide-only">
            An edit is a new version. It is checked again and waits for review.
          </p>
          {draft && (
            <button type="button" className="button quiet" onClick={() => setDraft(undefined)}>
              Discard changes
            </button>
          )}
          <button type="submit" className="button primary" disabled={save.isPending}>
            Save and check <kbd>Ctrl ↵</kbd>
          </button>
        </div>
      </Form>
    </Dialog>
  );
}

/** `text` as it was when the typing last paused, and a way to catch up at once. */
function usePaused(text: string): [string, () => void] {
  const [paused, setPaused] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setPaused(text), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return [paused, () => setPaused(text)];
}

function reveal(field: HTMLElement | null | undefined): void {
  field?.focus();
  field?.scrollIntoView({ block: "center" });
}

/** The refused version is on record, and the one that was being edited stands as it did. */
function refusalOf({ checks }: Lesson): CallError {
  const findings = checks.security.findings.map(({ message, quote }) =>
    quote ? `${message} “${quote}”` : message,
  );
  const message = "The security check refused this edit. Change what it found, and save again.";
  return new CallError(400, { code: "invalid_input", message, hint: findings.join(" ") });
}

/** A title that only repeats the text is no field of its own: the server lets it follow the text. */
function textsOf(lesson: Lesson): Values {
  const { title, symptom, root_cause, steps, body, preconditions } = lesson;
  const { must = [], must_not = [], typical_env = {} } = preconditions ?? {};
  return {
    ...{ symptom, root_cause, body, steps: steps?.join("\n\n") },
    title: headingOfEcho(lesson) === undefined ? title : undefined,
    must: must.join("\n"),
    must_not: must_not.join("\n"),
    typical_env: typeof typical_env === "string" ? typical_env : writeFacts(typical_env),
  };
}

/** Only what was changed is sent, so a field that doesn't survive being written as text stays as it is. */
function changesTo(lesson: Lesson, after: Values): Omit<InputOf<"lesson_edit">, "id"> {
  const before = textsOf(lesson);
  const { title, symptom, root_cause, body, steps, must, must_not, typical_env }: Values = Object.fromEntries(
    Object.entries(after).filter(([name, text]) => text !== before[name]),
  );
  return {
    ...{ title, symptom, root_cause, body },
    steps: steps === undefined ? undefined : split(steps, /\n[ \t]*\n/),
    preconditions: (must ?? must_not ?? typical_env) === undefined ? undefined : conditionsOf(lesson, after),
  };
}

function conditionsOf(
  lesson: Lesson,
  { must, must_not, typical_env = "" }: Values,
): InputOf<"condition_check">["preconditions"] {
  const untouched = typical_env === textsOf(lesson).typical_env;
  return {
    must: split(must, /\n/),
    must_not: split(must_not, /\n/),
    typical_env: untouched ? (lesson.preconditions?.typical_env ?? {}) : readTypical(typical_env),
  };
}

/** Facts, or else a sentence. */
function readTypical(text: string): Environment | string {
  const { environment, unread } = readFacts(text);
  return unread.length > 0 ? text.trim() : environment;
}

function split(text: string | undefined, separator: RegExp): string[] {
  return (text ?? "").split(separator).flatMap((part) => part.trim() || []);
}
