import { until } from "selenium-webdriver";
import firefox from "selenium-webdriver/firefox.js";
import { OFFLINE_PREFERENCES } from "../../support/firefox.js";

const { FIREFOX_BIN, FIREFOX_LIBRARY_PATH, GECKODRIVER_BIN } = process.env;

export const isAvailable = Boolean(FIREFOX_BIN && GECKODRIVER_BIN);

/**
 * Runs in Firefox's parent process, and replaces the system's file dialog with one that selects
 * `directory`. Firefox then lists the directory's files, as it does for a user.
 */
function replaceFileDialog(directory) {
  const { classes, interfaces, manager } = globalThis.Components;
  const file = classes["@mozilla.org/file/local;1"].createInstance(interfaces.nsIFile);
  file.initWithPath(directory);
  const dialog = {
    QueryInterface: globalThis.ChromeUtils.generateQI(["nsIFilePicker"]),
    file,
    mode: interfaces.nsIFilePicker.modeGetFolder,
    init() {},
    appendFilters() {},
    open: (callback) => callback.done(interfaces.nsIFilePicker.returnOK),
  };
  manager
    .QueryInterface(interfaces.nsIComponentRegistrar)
    .registerFactory(globalThis.Services.uuid.generateUUID(), "", "@mozilla.org/filepicker;1", {
      createInstance: (id) => dialog.QueryInterface(id),
    });
}

/** WebDriver cannot give a directory to a file input. */
export async function chooseDirectory(driver, input, directory) {
  await driver.setContext(firefox.Context.CHROME);
  await driver.executeScript(replaceFileDialog, directory);
  await driver.setContext(firefox.Context.CONTENT);
  await input.findElement({ xpath: "ancestor::label" }).click();
  // Firefox asks whether to give the files to the page.
  await (await driver.wait(until.alertIsPresent(), 30_000)).accept();
}

/** Starts a headless Firefox, whose profile and downloads are in `homeDirectory`. */
export async function launchBrowser(homeDirectory) {
  const options = new firefox.Options().setBinary(FIREFOX_BIN).addArguments("--headless");
  options.setAlertBehavior("ignore");
  const preferences = {
    ...OFFLINE_PREFERENCES,
    "browser.download.folderList": 2,
    "browser.download.dir": homeDirectory,
    "browser.download.alwaysOpenPanel": false,
    "security.dialog_enable_delay": 0,
  };
  for (const [name, value] of Object.entries(preferences)) options.setPreference(name, value);
  const service = new firefox.ServiceBuilder(GECKODRIVER_BIN)
    .addArguments("--allow-system-access")
    .setEnvironment({
      ...process.env,
      HOME: homeDirectory,
      LD_LIBRARY_PATH: FIREFOX_LIBRARY_PATH,
      MOZ_CRASHREPORTER_DISABLE: "1",
    });
  const driver = await firefox.Driver.createSession(options, service.build());
  return { driver, close: () => driver.quit() };
}
