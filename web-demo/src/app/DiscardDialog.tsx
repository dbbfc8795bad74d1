import { discardPrompt } from "../state/edits.ts";
import { Dialog } from "../ui/Dialog.tsx";

export function DiscardDialog() {
  const prompt = discardPrompt.value;
  if (!prompt) return null;
  const keepEdits = () => prompt.resolve(false);
  return (
    <Dialog title="Discard your edits?" onClose={keepEdits}>
      <p>The editor has changes that you have not downloaded.</p>
      <div class="actions">
        <button class="primary" onClick={keepEdits}>
          Keep editing
        </button>
        <button onClick={() => prompt.resolve(true)}>Discard edits</button>
      </div>
    </Dialog>
  );
}
