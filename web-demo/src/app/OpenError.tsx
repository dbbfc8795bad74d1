import { useState } from "preact/hooks";
import { toSourceFile } from "../state/input.ts";
import { changeReadOptions, repairInEditor, type Session } from "../state/session.ts";
import { FileButton } from "../ui/FileButton.tsx";
import { lazy } from "../ui/lazy.tsx";
import { ErrorNotice } from "../ui/ErrorNotice.tsx";
import { toErrorData } from "../worker/errors.ts";

const UnknownView = lazy(
  async () => (await import("../views/message/UnknownView.tsx")).UnknownView,
);

const MAX_REPAIRABLE_BYTES = 100_000;

/** The error from opening a file, with the actions that may still read it. */
export function OpenError({ session, error }: { session: Session; error: Error }) {
  const [isShown, setShown] = useState(false);
  const { source, options } = session;
  const { code, readAs } = toErrorData(error);
  const mayBeProtobuf = code !== undefined && source.files.length === 1 && !session.edits;
  return (
    <>
      <ErrorNotice error={error}>
        {readAs?.encoding === "text" &&
          source.files[0].file.size <= MAX_REPAIRABLE_BYTES &&
          !source.isDirectory && (
            <button class="primary" onClick={() => void repairInEditor(readAs.type)}>
              Fix it in the editor
            </button>
          )}
        {options?.type !== undefined && (
          <button onClick={() => changeReadOptions({ type: undefined })}>Detect the type</button>
        )}
        {mayBeProtobuf && !readAs && (
          <FileButton
            mode="files"
            onPick={(files) => changeReadOptions({ schema: files.map(toSourceFile) })}
          >
            Read it with a descriptor set or .proto files
          </FileButton>
        )}
        {mayBeProtobuf && !isShown && (
          <button onClick={() => setShown(true)}>Show it without a schema</button>
        )}
      </ErrorNotice>
      {session.edits && <p class="notice">Your edits are kept. Choose a type to return to them.</p>}
      {isShown && <UnknownView session={session} />}
    </>
  );
}
