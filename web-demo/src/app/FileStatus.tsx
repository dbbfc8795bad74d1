// Reports what the views do not read: corruption in the rest of the file.
import { proxy } from "comlink";
import { useEffect, useState } from "preact/hooks";
import { loadDatasetApi } from "../state/dataset.ts";
import { isFileDocument, type SourceDocument } from "../state/document.ts";
import { waitUntilTasksEnd } from "../state/task.ts";
import { ErrorContent } from "../ui/ErrorNotice.tsx";
import { formatQuantity } from "../ui/format.ts";
import { lazy } from "../ui/lazy.tsx";
import { toErrorData } from "../worker/errors.ts";
import type { OnProgress } from "../worker/progress.ts";
import type { Verification } from "../worker/verify.ts";

/** The delay lets the first view load before verification competes with it in the worker. */
const VERIFICATION_DELAY_MS = 200;
/** A dialog lists the other errors. */
const MAX_NOTICE_ERRORS = 3;

const ErrorList = lazy(async () => (await import("../views/records/ErrorList.tsx")).ErrorList);

export interface VerificationState {
  /** The progress from 0 to 1, until there is a `result`. */
  readonly fraction?: number | undefined;
  readonly result?: Verification;
}

async function verifySource(document: SourceDocument, onProgress: OnProgress) {
  const api = isFileDocument(document) ? document.remote : await loadDatasetApi(document);
  return api.verify(proxy(onProgress));
}

/** Returns `undefined` for a single message, which opening has read completely. */
export function useVerification(
  document: SourceDocument | undefined,
): VerificationState | undefined {
  const [state, setState] = useState<VerificationState>({});
  const isNeeded = isFileDocument(document)
    ? document.summary.kind !== "message" && document.summary.missingFiles.length === 0
    : document?.summary.layout === "dataset";
  useEffect(() => {
    if (!document || !isNeeded) return;
    const onProgress = async (fraction: number | undefined) => {
      setState((current) => ({ ...current, fraction }));
      // The verification of records waits for this result, so a view's task has the worker to itself.
      await waitUntilTasksEnd();
      return true;
    };
    const timer = setTimeout(() => {
      void verifySource(document, onProgress)
        .catch((error: unknown) => ({ errors: [toErrorData(error)], errorCount: 1 }))
        .then((result) => {
          setState({ result });
        });
    }, VERIFICATION_DELAY_MS);
    return () => {
      clearTimeout(timer);
    };
  }, [document]);
  return isNeeded ? state : undefined;
}

export function VerificationBadge({ fraction = 0, result }: VerificationState) {
  if (!result) return <span class="badge">verifying, {Math.floor(100 * fraction)}%</span>;
  const { errorCount, recordCount } = result;
  if (errorCount > 0)
    return <span class="badge warning">{formatQuantity(errorCount, "error")}</span>;
  const prefix = recordCount === undefined ? "" : `${formatQuantity(recordCount, "record")}, `;
  return <span class="badge">{prefix}checksums verified</span>;
}

export function VerificationNotice({ errors, errorCount }: Verification) {
  const [isListOpen, setListOpen] = useState(false);
  if (errorCount === 0) return null;
  return (
    <>
      <div class="notice" role="alert">
        {errors.slice(0, MAX_NOTICE_ERRORS).map((error, i) => (
          <ErrorContent key={i} error={error} />
        ))}
        {errorCount > MAX_NOTICE_ERRORS && (
          <p>
            <button class="link" onClick={() => setListOpen(true)}>
              Show all {formatQuantity(errorCount, "error")}
            </button>
          </p>
        )}
      </div>
      {isListOpen && (
        <ErrorList errors={errors} errorCount={errorCount} onClose={() => setListOpen(false)} />
      )}
    </>
  );
}
