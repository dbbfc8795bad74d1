// The project in which the tarball is installed.
import { expect, inject } from "vitest";
import { createCommandRunner } from "./commands.js";

export const { temporaryDirectory, project, tarball, files } = inject("installed");
export const { run, serve, start } = createCommandRunner(project);

/** Parses the JSON that a program printed, and asserts that stderr is empty. */
export function parseResult({ stdout, stderr }) {
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}
