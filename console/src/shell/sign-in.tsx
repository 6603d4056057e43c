import type { ReactNode } from "react";
import type { CallError } from "../api/call.ts";
import { setSecret } from "../api/session.ts";
import logo from "../logo.svg";
import { Field, Form } from "../parts/form.tsx";
import { Failure } from "../parts/states.tsx";
import { setParams } from "./address.tsx";

export function SignIn({ error, retry }: { error?: CallError | undefined; retry?: () => void }): ReactNode {
  // A token that is limited to several projects is refused until the call names one of them.
  const needsProject = error?.status === 403;

  function signIn({ token, project }: Partial<Record<string, string>>): void {
    if (project) setParams({ project: project.trim() });
    if (token) setSecret(token.trim());
  }

  return (
    <main className="sign-in">
      <title>Sign in · Hardwon</title>
      <Form className="panel stack" onSubmit={signIn}>
        <img src={logo} alt="" width={36} height={36} />
        <h1>Sign in to Hardwon</h1>
        {error && <Failure error={error} retry={retry} />}
        {needsProject && (
          <Field label="Project">
            <input name="project" />
          </Field>
        )}
        <Field label="Token" hint="It is kept until you close the tab.">
          <input
            name="token"
            type="password"
            autoComplete="off"
            pattern="\s*[!-~]+\s*"
            required={!needsProject}
          />
        </Field>
        <button type="submit" className="button primary">
          Sign in
        </button>
        <p className="muted small">
          On a team server, <code>hardwon token create</code> makes a token. On your own computer, open the
          link that <code>hardwon ui</code> prints.
        </p>
      </Form>
    </main>
  );
}
