// The entry point of the file that frame.ts loads.
import "./frame.css";

export { DiscardDialog } from "./DiscardDialog.tsx";
export { PasteDialog } from "./PasteDialog.tsx";
export { TypeDialog } from "./TypeDialog.tsx";
export { VIEWS } from "./views.ts";
export { Workspace } from "./Workspace.tsx";
