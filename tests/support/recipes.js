import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { projectDirectory } from "./subprocess.js";

/** Imports the code block of a page in docs/ that exports the function `name`. */
export function importRecipe(pageName, name) {
  const page = readFileSync(join(projectDirectory, "docs", pageName), "utf8");
  const blocks = [...page.matchAll(/^```js\n(.*?)^```$/gms)].map((match) => match[1]);
  const directory = join(projectDirectory, "build/recipes");
  mkdirSync(directory, { recursive: true });
  writeFileSync(
    join(directory, `${name}.js`),
    blocks.find((code) => new RegExp(`export (async )?function ${name}\\(`).test(code)),
  );
  return import(join(directory, `${name}.js`));
}
