/** A lesson that is right on a page with elements, and wrecks a task on one that is drawn on a canvas. */
export const XPATH_PLAYBOOK = {
  title: "Use a full XPath when an element can't be located",
  symptom: "The element can't be located",
  steps: ["Find the element by its full XPath."],
  preconditions: {
    must: ["renderer = dom"],
    must_not: ["renderer in (canvas, webgl)"],
    typical_env: { renderer: "dom" },
  },
};
