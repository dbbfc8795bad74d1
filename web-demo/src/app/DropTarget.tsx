import { useLayoutEffect, useState } from "preact/hooks";
import { handlePaste, openDrop } from "../state/input.ts";

function isInTextField(event: Event): boolean {
  const [target] = event.composedPath();
  return (
    target instanceof HTMLElement &&
    (target.isContentEditable ||
      target.matches("textarea, input:is([type=text], [type=search], [type=number])"))
  );
}

/** Handles drops and pastes anywhere on the page, except those of text into a text field. */
export function DropTarget() {
  const [isOverlayVisible, setOverlayVisible] = useState(false);

  useLayoutEffect(() => {
    const controller = new AbortController();
    const options = { signal: controller.signal, capture: true };
    let isInternalDrag = false;
    const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files") === true;
    const isForPage = (event: DragEvent) =>
      !isInternalDrag && (hasFiles(event) || !isInTextField(event));

    function onDragOver(event: DragEvent) {
      if (!isForPage(event)) return;
      event.preventDefault();
      setOverlayVisible(hasFiles(event));
    }
    function onDrop(event: DragEvent) {
      setOverlayVisible(false);
      if (!event.dataTransfer || !isForPage(event)) return;
      event.preventDefault();
      event.stopPropagation();
      openDrop(event.dataTransfer);
    }
    function onPaste(event: ClipboardEvent) {
      const pasted = event.clipboardData;
      if (!pasted || isInTextField(event)) return;
      event.preventDefault();
      handlePaste(pasted.files.length > 0 ? [...pasted.files] : pasted.getData("text/plain"));
    }

    addEventListener("dragstart", () => (isInternalDrag = true), options);
    addEventListener("dragend", () => (isInternalDrag = false), options);
    addEventListener("dragenter", onDragOver, options);
    addEventListener("dragover", onDragOver, options);
    addEventListener("drop", onDrop, options);
    addEventListener("paste", onPaste, options);
    return () => {
      controller.abort();
    };
  }, []);

  // The overlay is the drop target, since a drop is lost if a view replaces its target during the drag.
  const hideOverlay = () => setOverlayVisible(false);
  return (
    <div
      class="drop-overlay"
      hidden={!isOverlayVisible}
      onDragLeave={hideOverlay}
      onPointerMove={hideOverlay}
    >
      Drop to open
    </div>
  );
}
