// The parts of the frame that the welcome screen does not display. They load after it, as one file.
import { lazy } from "../ui/lazy.tsx";
import type { ViewName } from "./views.ts";

const importFrame = () => import("./frame-components.ts");

export const Workspace = lazy(async () => (await importFrame()).Workspace);
export const TypeDialog = lazy(async () => (await importFrame()).TypeDialog);
export const PasteDialog = lazy(async () => (await importFrame()).PasteDialog);
export const DiscardDialog = lazy(async () => (await importFrame()).DiscardDialog);

/** Loads the frame and the view `name` before a source needs them. */
export function preloadView(name: ViewName): void {
  for (const component of [Workspace, TypeDialog, PasteDialog, DiscardDialog]) component.preload();
  // `Workspace` reports a failure to load.
  importFrame().then(
    ({ VIEWS }) => {
      VIEWS[name].preload();
    },
    () => undefined,
  );
}
