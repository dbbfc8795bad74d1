import "./ui/base.css";
import { render } from "preact";
import { App } from "./app/App.tsx";
import { preloadView } from "./app/frame.ts";
import { hasUnsavedEdits } from "./state/edits.ts";
import { followHistory } from "./state/navigation.ts";
import { startSpareWorker } from "./state/workers.ts";

render(<App />, document.body);
void followHistory();

addEventListener("popstate", () => void followHistory());
addEventListener("beforeunload", (event) => {
  if (hasUnsavedEdits()) event.preventDefault();
});

/** Downloads and compiles the library, which is most of the page, before a file needs it. */
function preloadLibrary(): void {
  startSpareWorker();
  preloadView("Tensor");
}

const preloadTrigger = new AbortController();
preloadTrigger.signal.addEventListener("abort", preloadLibrary);
for (const type of ["pointermove", "pointerdown", "keydown", "dragenter"]) {
  addEventListener(type, () => preloadTrigger.abort(), { signal: preloadTrigger.signal });
}

addEventListener("load", () => {
  // Browsers offer service workers only over HTTPS and on localhost, and may reject the registration there too.
  if (!("serviceWorker" in navigator)) return;
  navigator.serviceWorker.register("offline.js").catch(() => undefined);
  // The library is then in the cache, and needs no download.
  void navigator.serviceWorker.ready.then(() => preloadTrigger.abort());
});
