import { dirname, join } from "node:path";
import type { Dependencies } from "./ecosystems/ecosystem.ts";
import type { ProjectFiles } from "./project-files.ts";

const WEBGL_LIBRARIES =
  /^(?:three|babylonjs|playcanvas|regl|cesium|ogl|aframe|twgl\.js|deck\.gl|@(?:react-three|babylonjs|deck\.gl)\/.+)$/;
const CANVAS_LIBRARIES =
  /^(?:pixi\.js(?:-legacy)?|@pixi\/.+|phaser|(?:react-|vue-)?konva|fabric|p5|paper|excalibur|kaboom|kaplay|melonjs|easeljs|canvaskit-wasm)$/;
const DOM_LIBRARIES =
  /^(?:react-dom|preact|vue|svelte|solid-js|lit|jquery|next|nuxt|astro|alpinejs|htmx\.org|ember-source|@angular\/core)$/;

/** React draws to the DOM unless one of these gives it somewhere else to draw. */
const OTHER_REACT_HOSTS = ["react-native", "ink"];

const PAGE_FOLDERS = [".", "public", "src", "static", "www"];
const MOST_PAGES = 5;
const MOST_SCRIPTS = 5;

/**
 * What a package's interface is drawn with: `webgl` for 3D, `canvas` for 2D, `dom` for elements. Any sign of a
 * canvas outweighs a DOM framework around it. Undefined where nothing says.
 */
export function rendererOf(
  files: ProjectFiles,
  folder: string,
  dependencies: Dependencies,
): string | undefined {
  const uses = (libraries: RegExp): boolean => [...dependencies.keys()].some((name) => libraries.test(name));
  if (uses(WEBGL_LIBRARIES)) return "webgl";
  if (uses(CANVAS_LIBRARIES)) return "canvas";

  const pages = pagesIn(files, folder);
  const shows = (sign: RegExp): boolean => pages.some((page) => sign.test(page));
  if (shows(/getContext\( ?["'`](?:experimental-)?webgl|\bthree(?:\.module)?(?:\.min)?\.js/)) return "webgl";
  if (shows(/<canvas\b|getContext\( ?["'`]2d|\b(?:pixi|phaser|konva)(?:\.min)?\.js/i)) return "canvas";
  const reactOnDom = dependencies.has("react") && !OTHER_REACT_HOSTS.some((host) => dependencies.has(host));
  if (uses(DOM_LIBRARIES) || reactOnDom) return "dom";
  return shows(/<(?:button|input|form|select|table|a|p|h[1-6]|ul|main)[\s>]/i) ? "dom" : undefined;
}

/** The package's entry pages, each followed by the local scripts that it loads. */
function pagesIn(files: ProjectFiles, folder: string): string[] {
  return PAGE_FOLDERS.flatMap((name) =>
    files.list(join(folder, name)).map((entry) => join(folder, name, entry)),
  )
    .filter((path) => /\.html?$/i.test(path))
    .slice(0, MOST_PAGES)
    .map((path) => {
      const page = files.text(path) ?? "";
      const scripts = [...page.matchAll(/\ssrc=["']([\w./-]{1,200}\.[cm]?[jt]sx?)["']/g)].slice(
        0,
        MOST_SCRIPTS,
      );
      return [page, ...scripts.map(([, source = ""]) => files.text(join(dirname(path), source)))].join("\n");
    });
}
