import { percent, type Score } from "./score.ts";

const [LABELS, PANEL, BAR, ROW, TOP] = [130, 230, 150, 24, 58];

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

type Scores = readonly [arm: string, Score][];

/** For each set of families, three bar charts side by side with a bar for each arm, as an SVG. */
export function plot(sets: readonly [name: string, Scores][]): string {
  const band = TOP + (sets[0]?.[1].length ?? 0) * ROW + 8;
  const [width, height] = [LABELS + PANELS.length * PANEL, sets.length * band + 28];
  const all = sets.flatMap(([, scores]) => scores);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="13" fill="#0f172a">`,
    "<title>How each memory does in new projects</title>",
    `<rect width="${width}" height="${height}" fill="#fff"/>`,
    ...sets.flatMap(([name, scores], index) => [
      `<g transform="translate(0 ${index * band})">`,
      `<g font-weight="bold">${text(12, 24, `The ${name} families: ${scores[0]?.[1].tasks} tasks in new projects`)}</g>`,
      ...scores.map(([arm], row) => text(12, baseline(row), arm)),
      ...PANELS.flatMap((panel, place) => chart(panel, LABELS + place * PANEL, scores, all)),
      "</g>",
    ]),
    text(12, height - 12, "The agent is scripted. Today's learner has been mended on both sets."),
    "</svg>\n",
  ].join("\n");
}

/** The bars are scaled by `all`, so that the sets can be compared. */
function chart({ title, value, label }: Panel, left: number, scores: Scores, all: Scores): string[] {
  const most = Math.max(1, ...all.map(([, score]) => value(score)));
  const bars = scores.flatMap(([arm, score], row) => {
    const length = Math.max(1, Math.round((value(score) / most) * BAR));
    const fill = arm === "Hardwon" ? "#0f766e" : "#94a3b8";
    return [
      `<rect x="${left}" y="${TOP + row * ROW}" width="${length}" height="18" fill="${fill}"/>`,
      text(left + length + 6, baseline(row), label(value(score))),
    ];
  });
  return [text(left, TOP - 10, title), ...bars];
}

function baseline(row: number): number {
  return TOP + row * ROW + 14;
}

function text(x: number, y: number, words: string): string {
  return `<text x="${x}" y="${y}">${words.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</text>`;
}
