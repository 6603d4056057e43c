import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { queries } from "./api/queries.ts";
import { startSession } from "./api/session.ts";
import { App } from "./shell/app.tsx";
import { applyTheme } from "./shell/theme-switch.tsx";
import "./styles/index.css";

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
