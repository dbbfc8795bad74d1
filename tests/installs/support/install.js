// Before all tests: packs the built package, and installs it in a project outside the checkout.
import { cpSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { projectDirectory as checkout } from "../../support/subprocess.js";
import { inputs } from "./cases.js";
import { createCommandRunner } from "./commands.js";

export default async function install({ provide }) {
  const temporaryDirectory = realpathSync(
    mkdtempSync(path.join(tmpdir(), "tensorproto-installs-")),
  );
  process.once("exit", () =>
    rmSync(temporaryDirectory, { recursive: true, force: true, maxRetries: 3 }),
  );

  const project = path.join(temporaryDirectory, "project");
  cpSync(new URL("../project", import.meta.url), project, { recursive: true });
  const arrays = Object.fromEntries(Object.entries(inputs).map(([name, one]) => [name, [...one]]));
  writeFileSync(path.join(project, "inputs.js"), `export default ${JSON.stringify(arrays)};`);
  writeFileSync(path.join(project, "tensor.pb"), inputs.tensor);
  writeFileSync(path.join(project, "config.pb"), inputs.config);

  const pack = ["pack", "--ignore-scripts", "--json", "--pack-destination", temporaryDirectory];
  const [{ filename, files }] = JSON.parse(
    (await createCommandRunner(checkout).run("npm", ...pack)).stdout,
  );
  const tarball = path.join(temporaryDirectory, filename);
  await createCommandRunner(project).run(
    "npm",
    "install",
    "--include=dev",
    "--ignore-scripts",
    tarball,
  );

  provide("installed", {
    temporaryDirectory,
    project,
    tarball,
    files: files.map((file) => file.path),
  });
}
