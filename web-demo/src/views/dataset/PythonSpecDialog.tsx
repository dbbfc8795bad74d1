import { useLayoutEffect } from "preact/hooks";
import { CanceledError } from "../../state/task.ts";
import { CopyButton } from "../../ui/CopyButton.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { ErrorNotice } from "../../ui/ErrorNotice.tsx";
import { formatQuantity } from "../../ui/format.ts";
import { useTask } from "../../ui/use-task.ts";
import type { OpenSplit } from "./DatasetFrame.tsx";

/** Laying out thousands of lines would block the main thread. */
const MAX_SHOWN_LINES = 300;

/** The dialog opens once the spec is known, since it would cover the progress bar. */
export function PythonSpecDialog({ split, onClose }: { split: OpenSplit; onClose: () => void }) {
  const { value: spec, error } = useTask(
    "Inferring the spec",
    (onProgress) => split.api.getPythonSpec(onProgress),
    [],
  );
  const isCanceled = error instanceof CanceledError;
  useLayoutEffect(() => {
    if (isCanceled) onClose();
  }, [isCanceled]);
  if (isCanceled || (spec === undefined && !error)) return null;
  const lines = spec?.trimEnd().split("\n") ?? [];
  const omittedCount = lines.length - MAX_SHOWN_LINES;
  return (
    <Dialog title="Python spec" onClose={onClose}>
      {error ? (
        <ErrorNotice error={error} />
      ) : (
        <pre class="python-spec" tabIndex={0}>
          {lines.slice(0, MAX_SHOWN_LINES).join("\n")}
        </pre>
      )}
      {omittedCount > 0 && (
        <p class="muted">The copy has {formatQuantity(omittedCount, "more line")}.</p>
      )}
      <div class="actions">
        {spec !== undefined && <CopyButton text={() => spec} />}
        <button onClick={onClose}>Close</button>
      </div>
    </Dialog>
  );
}
