import { type ReactNode, useState } from "react";
import { Route, Switch } from "wouter";
import { isReady, undo, useTaken } from "../api/decisions.ts";
import { useSession } from "../api/session.ts";
import { useOperation } from "../api/use-operation.ts";
import { HealthPage } from "../health/health-page.tsx";
import { LessonPage } from "../lessons/lesson-page.tsx";
import { LessonsPage } from "../lessons/lessons-page.tsx";
import { MemoryArea } from "../memory/memory-area.tsx";
import { OverviewPage } from "../overview/overview-page.tsx";
import { NotFound } from "../parts/page.tsx";
import { useKeys } from "../parts/use-keys.ts";
import { PrecedentsArea } from "../precedents/precedents-area.tsx";
import { ReviewPage } from "../review/review-page.tsx";
import { TryPage } from "../try/try-page.tsx";
import { useProject } from "./address.tsx";
import { Notices } from "./notices.tsx";
import { Sidebar } from "./sidebar.tsx";
import { SignIn } from "./sign-in.tsx";
import { ViewerContext } from "./viewer.ts";

export function App(): ReactNode {
  const { secret, attempt, refusal } = useSession();
  return secret === null ? <SignIn error={refusal} /> : <SignedIn key={attempt} />;
}

function SignedIn(): ReactNode {
  const project = useProject();
  const { data, error, refetch } = useOperation("whoami", { project }, { keep: true });
  const [latest] = useTaken();
  useKeys({ u: () => latest && isReady() && void undo(latest) });
  // Choosing a project asks again. If the server is away just then, the page stays.
  const [viewer, setViewer] = useState(data);
  if (data && data !== viewer) setViewer(data);
  if (!viewer) return error && <SignIn error={error} retry={() => refetch()} />;

  return (
    <ViewerContext value={viewer}>
      <div className="shell">
        <Sidebar />
        <main>
          <Switch>
            <Route path="/" component={OverviewPage} />
            <Route path="/review/:id?">{({ id }) => <ReviewPage id={id} />}</Route>
            <Route path="/lessons" component={LessonsPage} />
            <Route path="/lessons/:id">{({ id }) => <LessonPage key={id} id={id} />}</Route>
            <Route path="/precedents" component={PrecedentsArea} />
            <Route path="/precedents/know-how" component={PrecedentsArea} />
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
