import { useState } from "preact/hooks";
import { openPaste, pendingPaste } from "../state/input.ts";
import { session } from "../state/session.ts";
import { Dialog } from "../ui/Dialog.tsx";

/** Confirms a pasted text or file list. The text can be edited first. */
export function PasteDialog({ content }: { content: string | readonly File[] }) {
  const [edited, setEdited] = useState(content);
  const openName = session.value?.source.name;
  const closeDialog = () => {
    pendingPaste.value = undefined;
  };
  return (
    <Dialog
      title={typeof edited === "string" ? "Paste text or bytes" : "Open the pasted files?"}
      onClose={closeDialog}
    >
      {typeof edited === "string" ? (
        <>
          <p class="muted">
            Text format, JSON, hex, base64, or an array or string of bytes from a program.
          </p>
          <textarea
            aria-label="Text or bytes"
            rows={8}
            spellcheck={false}
            placeholder="[]byte{0x32, 0x02, 0x20, 0x01}"
            value={edited}
            onInput={(event) => setEdited(event.currentTarget.value)}
          />
        </>
      ) : (
        <pre class="report">{edited.map(({ name }) => name).join("\n")}</pre>
      )}
      {openName !== undefined && <p>Opening this closes {openName}.</p>}
      <div class="actions">
        <button onClick={closeDialog}>Cancel</button>
        <button
          class="primary"
          disabled={typeof edited === "string" && edited.trim() === ""}
          onClick={() => {
            closeDialog();
            openPaste(edited);
          }}
        >
          Open
        </button>
      </div>
    </Dialog>
  );
}
