// WebKitGTK has no headless mode, so it runs on a virtual X display.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { globSync } from "node:fs";
import path from "node:path";
import { Builder } from "selenium-webdriver";
import remote from "selenium-webdriver/remote/index.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";
import { findExecutable } from "../../../scripts/lib/process.js";

export const isAvailable = ["WebKitWebDriver", "Xvfb"].every(findExecutable);

/**
 * WebKitGTK's driver selects only files. So this selects the files of `directory` in another input,
 * and gives them to `input` with the relative paths that a directory dialog sets.
 */
export async function chooseDirectory(driver, input, directory) {
  const files = globSync("**", { cwd: directory, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.join(entry.parentPath, entry.name));
  const fileInput = await driver.executeScript(() =>
    document.body.appendChild(
      Object.assign(document.createElement("input"), { type: "file", multiple: true }),
    ),
  );
  await fileInput.sendKeys(files.join("\n"));
  await driver.executeScript(
    (source, target, paths) => {
      paths.forEach((value, i) =>
        Object.defineProperty(source.files[i], "webkitRelativePath", { value }),
      );
      target.files = source.files;
      source.remove();
      target.dispatchEvent(new Event("change"));
    },
    fileInput,
    input,
    files.map((file) => path.relative(path.dirname(directory), file)),
  );
}

/** Starts WebKitGTK's MiniBrowser, whose profile and downloads are in `homeDirectory`. */
export async function launchBrowser(homeDirectory) {
  const displayServer = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1400x1000x24"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [displayNumber] = await once(displayServer.stdout, "data");
  const port = await findFreePort();
  const service = new remote.DriverService(findExecutable("WebKitWebDriver"), {
    loopback: true,
    port,
    args: [`--port=${port}`],
    env: {
      ...process.env,
      HOME: homeDirectory,
      DISPLAY: `:${Number(displayNumber)}`,
      GDK_BACKEND: "x11",
      // In the locale "C", navigator.language is not a valid language tag.
      LC_ALL: "en_US.UTF-8",
      LANGUAGE: "en_US",
    },
  });
  await using cleanup = new AsyncDisposableStack();
  cleanup.defer(() => displayServer.kill());
  cleanup.defer(() => service.kill());
  const driver = await new Builder()
    .usingServer(await service.start())
    .withCapabilities({ browserName: "MiniBrowser" })
    .build();
  cleanup.defer(() => driver.quit());
  const resources = cleanup.move();
  return { driver, close: () => resources.disposeAsync() };
}
