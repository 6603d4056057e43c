import { percent, type Score } from "./score.ts";

const [LABELS, PANEL, BAR, ROW, TOP] = [130, 220, 150, 30, 44];

interface Panel {
  title: string;
  value(score: Score): number;
  label(value: number): string;
}

const PANELS: Panel[] = [
  { title: "Wrong fix offered (less is better)", value: ({ wrong }) => wrong, label: percent },
  { title: "Right fix first (more is better)", value: ({ rightFirst }) => rightFirst, label: percent },
  {
    title: "Wasted attempts a task",
    value: ({ wasted, tasks }) => wasted / tasks,
    label: (value) => value.toFixed(2),
  },
];

/** Three bar charts side by side, with a bar for each arm, as an SVG. */
export function plot(scores: readonly [string, Score][]): string {
  const [width, height] = [LABELS + PANELS.length * PANEL, TOP + scores.length * ROW + 30];
  const baseline = (row: number): number => TOP + row * ROW + 15;
  const panels = PANELS.flatMap(({ title, value, label }, index) => {
    const left = LABELS + index * PANEL;
    const most = Math.max(1, ...scores.map(([, score]) => value(score)));
    const bars = scores.flatMap(([name, score], row) => {
      const length = Math.max(1, Math.round((value(score) / most) * BAR));
      const fill = name === "Hardwon" ? "#0f766e" : "#94a3b8";
      return [
        `<rect x="${left}" y="${TOP + row * ROW}" width="${length}" height="20" fill="${fill}"/>`,
        text(left + length + 6, baseline(row), label(value(score))),
      ];
    });
    return [text(left, 26, title), ...bars];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="13" fill="#0f172a">`,
    "<title>How each memory does in new projects</title>",
    `<rect width="${width}" height="${height}" fill="#fff"/>`,
    ...scores.map(([name], row) => text(12, baseline(row), name)),
    ...panels,
    text(12, height - 10, `${scores[0]?.[1].tasks} tasks in new projects. The agent is scripted.`),
    "</svg>\n",
  ].join("\n");
}

function text(x: number, y: number, words: string): string {
  return `<text x="${x}" y="${y}">${words.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</text>`;
}
