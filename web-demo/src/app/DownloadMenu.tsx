import { useId, useRef, useState } from "preact/hooks";
import { isFileDocument, type OpenDocument, type SourceDocument } from "../state/document.ts";
import { edits } from "../state/edits.ts";
import { CanceledError, runTask } from "../state/task.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { ErrorNotice, formatError } from "../ui/ErrorNotice.tsx";
import type { Download, DownloadGroups } from "../ui/use-downloads.ts";
import type { Export } from "../worker/exports.ts";
import {
  type Format,
  FORMATS,
  listFileFormats,
  listTensorFormats,
  MESSAGE_FORMATS,
} from "../worker/formats.ts";
import type { TensorRow } from "../worker/tensor/table.ts";

interface Props {
  document: SourceDocument;
  /** The downloads that the visible view has added. */
  viewDownloads?: DownloadGroups;
  /** If present, the menu downloads this tensor instead of the file. */
  tensor?: TensorRow;
}

/** The browser needs the object URL only until the download has started. */
const OBJECT_URL_LIFETIME_MS = 60_000;

export function saveFile(file: File): void {
  const href = URL.createObjectURL(file);
  Object.assign(window.document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => {
    URL.revokeObjectURL(href);
  }, OBJECT_URL_LIFETIME_MS);
}

/** `onSaved` is called once the file has been saved without omissions. */
type MenuItem = Download & { readonly onSaved?: () => void };

function createFormatItem({ remote }: OpenDocument, format: Format, tensor?: TensorRow): MenuItem {
  if (tensor) {
    return {
      ...FORMATS[format],
      create: (onProgress) => remote.exportTensor(format, tensor.index, onProgress),
    };
  }
  const edited = edits.value;
  // Only text format holds the comments of a text file.
  const savingFormats = edited?.original.storage?.encoding === "text" ? ["text"] : MESSAGE_FORMATS;
  return {
    ...FORMATS[format],
    create: (onProgress) => remote.exportFile(format, edited, onProgress),
    onSaved() {
      if (edited && edited === edits.peek() && savingFormats.includes(format)) {
        edits.value = { ...edited, isSaved: true };
      }
    },
  };
}

function listFormatItems(document: SourceDocument, tensor: TensorRow | undefined): MenuItem[][] {
  if (!isFileDocument(document)) return [];
  const groups = tensor ? listTensorFormats(tensor) : listFileFormats(document.summary);
  return groups.map((group) => group.map((format) => createFormatItem(document, format, tensor)));
}

export function DownloadMenu({ document, viewDownloads, tensor }: Props) {
  const id = useId();
  const menu = useRef<HTMLDivElement>(null);
  const [report, setReport] = useState<Export | Error>();
  const groups = [...(viewDownloads?.value ?? []), ...listFormatItems(document, tensor)].filter(
    (group) => group.length > 0,
  );

  async function downloadItem({ create, onSaved }: MenuItem) {
    menu.current?.hidePopover();
    try {
      const result = await runTask("Preparing the download", create);
      saveFile(result.file);
      const isComplete = result.omissions.length === 0;
      if (isComplete) onSaved?.();
      if (!isComplete || result.renames.length > 0) setReport(result);
    } catch (error) {
      if (!(error instanceof CanceledError)) setReport(error as Error);
    }
  }

  function positionMenu({ currentTarget }: { currentTarget: HTMLElement }) {
    const { bottom, right } = currentTarget.getBoundingClientRect();
    menu.current?.style.setProperty("--top", `${bottom + scrollY}px`);
    menu.current?.style.setProperty("--right", `${right}px`);
  }

  const closeReport = () => setReport(undefined);
  if (groups.length === 0) return null;
  return (
    <>
      <button class="menu-button align-end" popovertarget={id} onClick={positionMenu}>
        {tensor ? "Download tensor" : "Download"}
      </button>
      <div ref={menu} id={id} class="menu" popover="auto">
        {groups.map((group) => (
          <div key={group[0].label}>
            {group.map((item) => (
              <button key={item.label} class="borderless" onClick={() => void downloadItem(item)}>
                {item.label} <span class="mono muted">{item.extension}</span>
              </button>
            ))}
          </div>
        ))}
      </div>
      {report && (
        <Dialog title={getReportTitle(report)} onClose={closeReport}>
          {report instanceof Error ? <ErrorNotice error={report} /> : <ExportReport {...report} />}
          <div class="actions">
            <button onClick={closeReport}>Close</button>
          </div>
        </Dialog>
      )}
    </>
  );
}

function getReportTitle(report: Export | Error): string {
  if (report instanceof Error) return "Nothing was downloaded";
  return report.omissions.length > 0
    ? "The download leaves these out"
    : "The download renames tensors";
}

function ExportReport({ omissions, renames }: Export) {
  const renameLines = renames.map(({ name, newName }) => `${name} is stored as ${newName}`);
  return (
    <>
      {omissions.length > 0 && (
        <pre class="report" tabIndex={0}>
          {omissions.map(formatError).join("\n")}
        </pre>
      )}
      {renames.length > 0 && (
        <>
          <p>The format cannot hold these names:</p>
          <pre class="report" tabIndex={0}>
            {renameLines.join("\n")}
          </pre>
        </>
      )}
    </>
  );
}
