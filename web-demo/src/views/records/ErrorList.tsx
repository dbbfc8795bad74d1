import { useState } from "preact/hooks";
import { Dialog } from "../../ui/Dialog.tsx";
import { formatError } from "../../ui/ErrorNotice.tsx";
import { formatCount, formatQuantity } from "../../ui/format.ts";
import { Pager } from "../../ui/Pager.tsx";
import type { Verification } from "../../worker/verify.ts";
import "./records.css";

const PAGE_SIZE = 100;

/** A dialog with the errors that verification has found. */
export function ErrorList({ errors, errorCount, onClose }: Verification & { onClose: () => void }) {
  const [start, setStart] = useState(0);
  return (
    <Dialog title={formatQuantity(errorCount, "error")} onClose={onClose}>
      {errors.length < errorCount && (
        <p>These are the first {formatCount(errors.length)}. The Records view shows every one.</p>
      )}
      <Pager noun="errors" start={start} size={PAGE_SIZE} count={errors.length} onMove={setStart} />
      <ol key={start} class="error-list mono" aria-label="Errors" tabIndex={0}>
        {errors.slice(start, start + PAGE_SIZE).map((error, i) => (
          <li key={i}>{formatError(error)}</li>
        ))}
      </ol>
      <div class="actions">
        <button onClick={onClose}>Close</button>
      </div>
    </Dialog>
  );
}
