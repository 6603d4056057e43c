export { environmentDetect } from "./environment-detect.ts";
export { projectList } from "./project-list.ts";
