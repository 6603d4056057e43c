import { SunMoon } from "lucide-react";
import type { ReactNode } from "react";

const KEY = "hardwon.theme";

export function applyTheme(): void {
  document.documentElement.dataset.theme = localStorage.getItem(KEY) ?? "system";
}

/** Switching back to what the system prefers follows the system again. */
function switchTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (localStorage.getItem(KEY) ?? system) === "dark" ? "light" : "dark";
  if (next === system) localStorage.removeItem(KEY);
  else localStorage.setItem(KEY, next);
  applyTheme();
}

export function ThemeSwitch(): ReactNode {
  const label = "Switch between light and dark";
  return (
    <button type="button" className="icon-button" aria-label={label} title={label} onClick={switchTheme}>
      <SunMoon />
    </button>
  );
}
