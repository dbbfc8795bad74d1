import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isFileDocument } from "../state/document.ts";
import { NEW_CONFIG_NAME } from "../state/input.ts";
import { compareWithFiles } from "../state/siblings.ts";
import { changeReadOptions, type Session } from "../state/session.ts";
import { FileButton } from "../ui/FileButton.tsx";
import { formatCount, formatQuantity, formatSize, getShortName } from "../ui/format.ts";
import { TruncatedName } from "../ui/TruncatedName.tsx";
import type { FileSummary } from "../worker/file.ts";
import { SOURCE_LABELS, SourceDialog } from "./SourceDialog.tsx";

const MAX_ALTERNATIVES = 4;
const ENCODINGS = {
  binary: "binary",
  text: "text format",
  json: "JSON",
  tfrecord: "TFRecord",
  bundle: "checkpoint",
  npy: "NumPy array",
  npz: "NumPy archive",
  safetensors: "safetensors",
  tfjs: "TensorFlow.js",
};

function formatStorage({ literal, encoding, compression, size }: FileSummary): string {
  const parts = [
    literal ? `read as ${literal}` : ENCODINGS[encoding],
    compression === "none" ? undefined : compression,
    size === undefined ? undefined : formatSize(size),
  ];
  return parts.filter((part) => part !== undefined).join(" · ");
}

function formatDirectory({ source, document }: Session): string | undefined {
  if (source.kind === "file" || !document) return undefined;
  const { fileCount, size = 0 } = document.summary;
  return [SOURCE_LABELS[source.kind], formatQuantity(fileCount, "file"), formatSize(size)].join(
    " · ",
  );
}

interface Props {
  session: Session;
  /** The verification status, for a file that has one. */
  status: ComponentChildren;
  onChooseType: () => void;
}

/** The open file's name and type. */
export function FileBar({ session, status, onChooseType }: Props) {
  const { source, siblings, options } = session;
  const summary = isFileDocument(session.document) ? session.document.summary : undefined;
  const type = summary?.type ?? options?.type;
  const canHaveType =
    source.kind === "file" && summary?.kind !== "checkpoint" && summary?.kind !== "weights";
  const isPartialMatch = summary?.type && !summary.isCertain && summary.alternatives.length === 0;
  const [isSourceDialogOpen, setSourceDialogOpen] = useState(false);
  const title = useRef<HTMLHeadingElement>(null);
  // The previously focused element is gone. Focusing the title makes a screen reader announce it.
  useLayoutEffect(() => title.current?.focus(), []);
  return (
    <div class="file-bar">
      <h1 ref={title} tabIndex={-1}>
        <TruncatedName name={source.name} />
      </h1>
      {canHaveType && (
        <button class="type mono truncate" title="Choose another type" onClick={onChooseType}>
          {type ?? "Choose a type"}
        </button>
      )}
      {isPartialMatch && <span class="badge warning">a guess</span>}
      {source.name !== NEW_CONFIG_NAME && (
        <span class="muted">{summary ? formatStorage(summary) : formatDirectory(session)}</span>
      )}
      {status}
      {options?.ignoreUnknown && (
        <span class="actions">
          <span class="badge warning">unknown fields skipped</span>
          <button class="link" onClick={() => changeReadOptions({ ignoreUnknown: false })}>
            Stop skipping
          </button>
        </span>
      )}
      {summary && summary.alternatives.length > 0 && (
        <span class="actions muted">
          Or perhaps
          {summary.alternatives.slice(0, MAX_ALTERNATIVES).map((name) => (
            <button
              key={name}
              class="link"
              title={`Read as ${name}`}
              onClick={() => changeReadOptions({ type: name })}
            >
              {getShortName(name)}
            </button>
          ))}
        </span>
      )}
      <span class="actions file-actions">
        {siblings && (
          <button class="menu-button" onClick={() => setSourceDialogOpen(true)}>
            Other files ({formatCount(siblings.length - 1)})
          </button>
        )}
        {session.document && (
          <span class="actions">
            <span class="muted" aria-hidden>
              Compare with…
            </span>
            <FileButton mode="files" onPick={compareWithFiles}>
              <span class="visually-hidden">Compare with </span>a file
            </FileButton>
            <FileButton mode="directory" onPick={compareWithFiles}>
              <span class="visually-hidden">Compare with </span>a directory
            </FileButton>
          </span>
        )}
      </span>
      {isSourceDialogOpen && (
        <SourceDialog session={session} onClose={() => setSourceDialogOpen(false)} />
      )}
    </div>
  );
}
