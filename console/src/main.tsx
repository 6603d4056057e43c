import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { startSession } from "./api/session.ts";
import { App } from "./shell/app.tsx";
import { applyTheme } from "./shell/theme-switch.tsx";
import "./styles/index.css";

const queries = new QueryClient({
  defaultOptions: {
    // A local server answers while the computer is offline, and a refusal is no better the second time.
    queries: { networkMode: "always", retry: false, staleTime: 10_000 },
    mutations: { networkMode: "always" },
  },
});

// The router raises this event, and leaves the scroll position alone.
addEventListener("pushState", () => scrollTo(0, 0));
applyTheme();
startSession(() => queries.clear());
createRoot(document.getElementById("root") ?? document.body).render(
  <StrictMode>
    <QueryClientProvider client={queries}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
);
