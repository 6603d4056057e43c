import type { ReactNode } from "react";
import { Redirect, Route, Switch } from "wouter";
import { useSecret } from "../api/session.ts";
import { useOperation } from "../api/use-operation.ts";
import { HealthPage } from "../health/health-page.tsx";
import { LessonPage } from "../lessons/lesson-page.tsx";
import { LessonsPage } from "../lessons/lessons-page.tsx";
import { MemoryArea } from "../memory/memory-area.tsx";
import { NotFound } from "../parts/page.tsx";
import { ReviewPage } from "../review/review-page.tsx";
import { TryPage } from "../try/try-page.tsx";
import { addressOf, useProject } from "./address.tsx";
import { Notices } from "./notices.tsx";
import { Sidebar } from "./sidebar.tsx";
import { SignIn } from "./sign-in.tsx";
import { ViewerContext } from "./viewer.ts";

export function App(): ReactNode {
  const secret = useSecret();
  return secret === null ? <SignIn /> : <SignedIn key={secret} />;
}

function SignedIn(): ReactNode {
  const project = useProject();
  const { data: viewer, error } = useOperation("whoami", { project }, { keep: true });
  if (error && (!viewer || error.status === 401)) return <SignIn error={error} />;
  if (!viewer) return null;

  return (
    <ViewerContext value={viewer}>
      <div className="shell">
        <Sidebar />
        <main>
          <Switch>
            <Route path="/">
              <Redirect
                to={addressOf(viewer.role === "maintainer" ? "/review" : "/lessons", { project })}
                replace
              />
            </Route>
            <Route path="/review/:id?">{({ id }) => <ReviewPage id={id} />}</Route>
            <Route path="/lessons" component={LessonsPage} />
            <Route path="/lessons/:id">{({ id }) => <LessonPage key={id} id={id} />}</Route>
            <Route path="/try" component={TryPage} />
            <Route path="/health" component={HealthPage} />
            <Route path="/memory/*?" component={MemoryArea} />
            <Route component={NotFound} />
          </Switch>
        </main>
      </div>
      <Notices />
    </ViewerContext>
  );
}
