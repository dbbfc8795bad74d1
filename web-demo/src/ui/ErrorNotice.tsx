import type { ComponentChildren } from "preact";
import { changeReadOptions, session } from "../state/session.ts";
import { type ErrorData, toErrorData } from "../worker/errors.ts";
import type { ReadOptions } from "../worker/source.ts";

type Hint = NonNullable<ErrorData["hint"]>;

const HINT_TEXTS: Record<Hint, string> = {
  raiseMaxDepth: "This page does not read deeper nesting.",
  raiseMaxMessageBytes: "This page does not read a larger message.",
  raiseMaxTensorBytes: "This page does not read a larger tensor.",
  ignoreUnknown: "Skipping unknown fields omits them from the views and from converted downloads.",
  loadSchema: "To read it, add the descriptor set or the .proto files of its schema.",
  showUnknown:
    "Add the descriptor set or the .proto files of its schema, or view its fields without one.",
  omitType: "Choose another type, or let the page detect it.",
  useSequenceExample: "The records have feature lists, which only a SequenceExample can hold.",
  skipTensors: "Download this tensor separately, in another format.",
  encodeTensor: "To view its values, save them as a NumPy array first.",
  openDirectory: "Open the directory that contains it.",
  parseText: "Choose the type again, so that the page reads it as text.",
  allowOverflow: "Use a dtype with a larger range.",
  chooseSplit: "Open the files of one split.",
  allowMissingShards: "Open one shard at a time.",
  overwrite: "Choose another output.",
  declareDtype: "Give the column one type.",
  selectColumns: "Choose another format.",
  setDecimalSeparator: "Save the file with a decimal point.",
  setEncoding: "Save the file as UTF-8.",
  openDataset: "Open one of its shards.",
  openLogDirectory: "Open one of its event files.",
};

interface Action {
  readonly label: string;
  readonly changes: ReadOptions;
}

function findAction({ code, hint }: ErrorData): Action | undefined {
  if (hint === "useSequenceExample") {
    return { label: "Read as SequenceExample", changes: { type: "tensorflow.SequenceExample" } };
  }
  const canSkip = hint === "ignoreUnknown" || code === "UNKNOWN_FIELD";
  if (!canSkip || session.value?.options?.ignoreUnknown) return undefined;
  return { label: "Skip unknown fields", changes: { ignoreUnknown: true } };
}

/** Formats an error's location and reason as one line. */
export function formatError({ file, path, line, column = 1, offset, reason }: ErrorData): string {
  const location = line === undefined ? path : `line ${line}, column ${column}`;
  const suffix = line === undefined && offset !== undefined ? ` (at byte ${offset})` : "";
  return [file, location, reason].filter((part) => part !== undefined).join(": ") + suffix;
}

interface Props {
  error: Error | ErrorData;
  /** Additional action buttons. */
  children?: ComponentChildren;
}

export function ErrorNotice(props: Props) {
  return (
    <div class="notice error" role="alert">
      <ErrorContent {...props} />
    </div>
  );
}

export function ErrorContent({ error, children }: Props) {
  const data = error instanceof Error ? toErrorData(error) : error;
  const action = findAction(data);
  return (
    <>
      <p>{formatError(data)}</p>
      {data.excerpt && <pre tabIndex={0}>{data.excerpt}</pre>}
      {data.hint && <p class="muted">{HINT_TEXTS[data.hint]}</p>}
      <div class="actions">
        {children}
        {action && (
          <button onClick={() => changeReadOptions(action.changes)}>{action.label}</button>
        )}
      </div>
    </>
  );
}
