// The suites run from one file, so that they share one browser.
import "./suites/opening.js";
import "./suites/message.js";
import "./suites/tensor.js";
import "./suites/editor.js";
import "./suites/lint.js";
import "./suites/configs.js";
import "./suites/navigation.js";
import "./suites/schemas.js";
import "./suites/saving.js";
import "./suites/model.js";
import "./suites/records.js";
import "./suites/datasets.js";
import "./suites/logs.js";
import "./suites/differences.js";
import "./suites/downloads.js";
import "./suites/safety.js";
import "./suites/usability.js";
import "./suites/corpus.js";
import { shareBrowser } from "./support/browser.js";

shareBrowser();
