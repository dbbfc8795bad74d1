import { openSibling } from "../state/siblings.ts";
import { reopenSession, type Session } from "../state/session.ts";
import { Dialog } from "../ui/Dialog.tsx";
import type { Source } from "../worker/source.ts";
import { FilteredList } from "./FilteredList.tsx";

export const SOURCE_LABELS = {
  logDirectory: "log directory",
  dataset: "dataset",
  savedModel: "SavedModel",
  checkpoint: "checkpoint",
  weights: "weights",
  eventLog: "event log",
  file: undefined,
};

/** Lists the sources of the drop, each of which can be opened or compared with the open one. */
export function SourceDialog({ session, onClose }: { session: Session; onClose: () => void }) {
  const openSource = (source: Source) => {
    onClose();
    openSibling(source);
  };
  const compareSource = (other: Source) => {
    onClose();
    reopenSession({ other, view: undefined });
  };
  return (
    <Dialog title="Open or compare another file" onClose={onClose}>
      <FilteredList
        noun="files"
        items={session.siblings ?? []}
        getName={({ name }) => name}
        onEnter={openSource}
        renderItem={(source) => (
          <>
            <button
              class="borderless"
              aria-current={source === session.source}
              onClick={() => openSource(source)}
            >
              <span class="mono">{source.name}</span>{" "}
              <span class="muted">{SOURCE_LABELS[source.discoveredKind ?? "file"]}</span>
            </button>
            {session.document && source !== session.source && (
              <button
                class="link"
                aria-label={`Compare with ${source.name}`}
                onClick={() => compareSource(source)}
              >
                Compare
              </button>
            )}
          </>
        )}
      />
      <div class="actions">
        <button onClick={onClose}>Cancel</button>
      </div>
    </Dialog>
  );
}
