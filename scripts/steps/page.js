// Builds and serves web-demo, which needs the built package.
import { copyFileSync } from "node:fs";
import { runNpmTool } from "../lib/process.js";

export function buildPage() {
  runNpmTool("vite", ["build", "web-demo"]);
  copyFileSync("dist/THIRD-PARTY-NOTICES.txt", "web-demo/dist/licenses-package.txt");
}

/** @param {string[]} args for Vite, such as --port */
export function servePage(args) {
  runNpmTool("vite", ["preview", "web-demo", ...args]);
}
