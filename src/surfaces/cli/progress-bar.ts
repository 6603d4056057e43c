import type { Progress } from "../../core/context.ts";

const WIDTH = 24;
const REDRAW_MS = 80;
const LOG_LINE_MS = 3000;

/**
 * Shows progress on stderr: a bar on a terminal, and elsewhere a line now and then. It draws when told and
 * uses no timer, since the work that it reports on seldom yields to one.
 */
export class ProgressBar {
  private readonly stream: NodeJS.WriteStream;
  private drawnAt = performance.now();
  private visible = false;

  constructor(stream: NodeJS.WriteStream = process.stderr) {
    this.stream = stream;
  }

  update({ label, done, total }: Progress): void {
    const { isTTY } = this.stream;
    if (isTTY && done >= total) this.clear();
    else if (performance.now() - this.drawnAt >= (isTTY ? REDRAW_MS : LOG_LINE_MS)) {
      this.draw(label, total > 0 ? Math.min(done / total, 1) : 0);
    }
  }

  clear(): void {
    if (this.visible) this.stream.write("\r\x1b[2K");
    this.visible = false;
  }

  private draw(label: string, share: number): void {
    const filled = Math.round(share * WIDTH);
    const done = `${Math.floor(share * 100)}%`;
    const line = `${"█".repeat(filled)}${"░".repeat(WIDTH - filled)} ${done} ${label}`;
    this.visible = this.stream.isTTY;
    this.stream.write(
      this.visible ? `\r\x1b[2K${line.slice(0, (this.stream.columns || 80) - 1)}` : `${label}: ${done}\n`,
    );
    this.drawnAt = performance.now();
  }
}
