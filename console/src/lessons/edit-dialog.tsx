import type { ReactNode } from "react";
import { call } from "../api/call.ts";
import type { Environment, InputOf, Lesson } from "../api/types.ts";
import { useChange } from "../api/use-operation.ts";
import { Dialog } from "../parts/dialog.tsx";
import { readFacts, writeFacts } from "../parts/environment-text.ts";
import { Field, Form, type Values } from "../parts/form.tsx";
import { Failure } from "../parts/states.tsx";
import { notify } from "../shell/notices.tsx";
import { nextStepOf } from "./next-step.ts";
import { referenceTo } from "./reference.ts";

const FIELDS = {
  title: { label: "Title" },
  symptom: { label: "Symptom" },
  root_cause: { label: "Cause" },
  steps: { label: "Steps", hint: "An empty line starts the next step." },
  body: { label: "Text" },
  must: { label: "Only if", hint: "One condition a line, such as: dep.react matches >=18" },
  must_not: { label: "Not if", hint: "Such as: renderer in (canvas, webgl)" },
  typical_env: {
    label: "Typically",
    hint: "One fact a line, such as: os = linux. It must meet the conditions.",
  },
};

interface EditDialogProps {
  lesson: Lesson;
  onSaved(edited: Lesson): void;
  onClose(): void;
}

export function EditDialog({ lesson, onSaved, onClose }: EditDialogProps): ReactNode {
  const before = textsOf(lesson);
  const edit = useChange(async (after: Values) => {
    const edited = await call("lesson_edit", { ...referenceTo(lesson), ...changesTo(lesson, after) });
    notify(`Version ${edited.version} was checked`, nextStepOf(edited), edited.warnings);
    onClose();
    onSaved(edited);
  });

  return (
    <Dialog title="Edit the lesson" wide onClose={onClose}>
      <Form onSubmit={(values) => edit.isPending || edit.mutate(values)}>
        {Object.entries(FIELDS).map(
          ([name, field]) =>
            before[name] !== undefined && (
              <Field key={name} {...field}>
                <textarea
                  name={name}
                  defaultValue={before[name]}
                  className={name in conditionTexts(lesson) ? "mono" : undefined}
                />
              </Field>
            ),
        )}
        {edit.error && <Failure error={edit.error} />}
        <div className="row">
          <p className="muted small grow">
            An edit is a new version. It is checked again and waits for review.
          </p>
          <button type="submit" className="button primary" disabled={edit.isPending}>
            Save and check <kbd>Ctrl ↵</kbd>
          </button>
        </div>
      </Form>
    </Dialog>
  );
}

function textsOf(lesson: Lesson): Values {
  const { title, symptom, root_cause, steps, body } = lesson;
  return { title, symptom, root_cause, body, steps: steps?.join("\n\n"), ...conditionTexts(lesson) };
}

function conditionTexts({ preconditions }: Lesson): Values {
  const { must = [], must_not = [], typical_env = {} } = preconditions ?? {};
  return {
    must: must.join("\n"),
    must_not: must_not.join("\n"),
    typical_env: typeof typical_env === "string" ? typical_env : writeFacts(typical_env),
  };
}

/** Only what was changed is sent, so a field that doesn't survive being written as text stays as it is. */
function changesTo(lesson: Lesson, after: Values): Omit<InputOf<"lesson_edit">, "id"> {
  const before = textsOf(lesson);
  const { title, symptom, root_cause, body, steps, must, must_not, typical_env }: Values = Object.fromEntries(
    Object.entries(after).filter(([name, text]) => text !== before[name]?.replace(/\r\n?/g, "\n")),
  );
  const conditions = {
    must: split(after.must, /\n/),
    must_not: split(after.must_not, /\n/),
    typical_env:
      typical_env === undefined ? (lesson.preconditions?.typical_env ?? {}) : readTypical(typical_env),
  };
  return {
    ...{ title, symptom, root_cause, body },
    steps: steps === undefined ? undefined : split(steps, /\n[ \t]*\n/),
    preconditions: (must ?? must_not ?? typical_env) === undefined ? undefined : conditions,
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
