// The open file, and the operations that replace it.
import { batch, signal } from "@preact/signals";
import { toErrorData } from "../worker/errors.ts";
import type { OnProgress } from "../worker/progress.ts";
import type { ReadOptions, Selection } from "../worker/source.ts";
import { loadDocument, type SourceDocument } from "./document.ts";
import { confirmDiscardEdits, edits, getModifiedText } from "./edits.ts";
import { addEntry, createVisit, getCurrentEntry, restoreEntry, type Visit } from "./history.ts";
import { rememberSchema } from "./schema.ts";
import { CanceledError, cancelTasks, runTask, waitUntilTasksEnd } from "./task.ts";
import { type FileWorker, sendFiles, startSpareWorker, takeWorker } from "./workers.ts";

export interface SessionRequest extends Selection {
  /** The initial view, instead of the file's default. */
  readonly view?: string | undefined;
  /** The URL fragment, if the source is the config in it. */
  readonly linkFragment?: string | undefined;
}

export interface Session extends SessionRequest {
  readonly id: number;
  readonly worker: FileWorker;
  readonly visit: Visit;
  /** A session has either a `document` or an `error`. */
  readonly document?: SourceDocument;
  readonly error?: Error;
}

/** The delay lets a file's first view render before the next worker competes for the CPU. */
const SPARE_WORKER_DELAY_MS = 200;

export const session = signal<Session | undefined>(undefined);
let sessionCount = 0;
let openController: AbortController | undefined;

function scheduleSpareWorker(): void {
  setTimeout(startSpareWorker, SPARE_WORKER_DELAY_MS);
}

function replaceSession(next: Session | undefined, keepsEdits = false): void {
  cancelTasks();
  session.peek()?.worker.stop();
  batch(() => {
    // A request with edits continues the current ones, which may have changed while it was opening.
    edits.value =
      next?.edits && ((keepsEdits ? edits.peek() : undefined) ?? { ...next.edits, isSaved: true });
    session.value = next;
  });
  // On a narrow viewport the entire page scrolls.
  scrollTo(0, 0);
  document.title = next ? `${next.source.name} · tensorproto` : "tensorproto";
}

interface OpenOptions {
  /** Whether the request may continue the edits. If it turns out not to, the user is asked then. */
  readonly keepsEdits?: boolean;
  /** The earlier visit that Back or Forward returns to. */
  readonly visit?: Visit | undefined;
}

/**
 * Opens the request that `createRequest` returns. If the user cancels, the open file stays open and
 * the result is false.
 */
export async function openInNewWorker(
  name: string,
  createRequest: (
    worker: FileWorker,
    onProgress: OnProgress,
  ) => SessionRequest | Promise<SessionRequest>,
  { keepsEdits = false, visit }: OpenOptions = {},
): Promise<boolean> {
  if (!keepsEdits && !(await confirmDiscardEdits())) return false;
  const initialEdits = edits.peek();
  cancelOpening();
  openController = new AbortController();
  const worker = takeWorker();
  let request: SessionRequest = { source: { name, kind: "file", files: [], isDirectory: false } };
  let result: Pick<Session, "document" | "error">;
  try {
    const document = await runTask(
      `Opening ${name}`,
      (onProgress) => {
        const openDocument = async () => {
          request = await createRequest(worker, onProgress);
          const { source, other, options, edits } = request;
          // Back can return to a drop whose files could not be listed.
          if (source.files.length === 0) throw new Error(`${name} has no readable files.`);
          await sendFiles(worker, [...source.files, ...(other?.files ?? [])]);
          const sources = {
            source: worker.files.packSource(source),
            other: other && worker.files.packSource(other),
          };
          return loadDocument(worker.api.openSource({ ...sources, options, edits }, onProgress));
        };
        return Promise.race([worker.crashed, openDocument()]);
      },
      openController,
    );
    result = { document };
  } catch (error) {
    result = { error: error as Error };
  }
  // The user may have edited the text while a large file was opening.
  const continuesEdits = keepsEdits && request.edits !== undefined;
  const shouldReplace =
    !(result.error instanceof CanceledError) &&
    (continuesEdits ||
      (edits.peek() === initialEdits && !keepsEdits) ||
      (await confirmDiscardEdits()));
  setTimeout(() => void waitUntilTasksEnd().then(scheduleSpareWorker), SPARE_WORKER_DELAY_MS);
  if (!shouldReplace) {
    worker.stop();
    return false;
  }
  const { schema } = request.options ?? {};
  if (schema && toErrorData(result.error).code !== "INVALID_SCHEMA") void rememberSchema(schema);
  const next = { ...request, ...result, id: ++sessionCount, worker };
  const nextVisit = visit ?? createVisit(request);
  if (visit) restoreEntry();
  else addEntry(nextVisit);
  replaceSession({ ...next, visit: nextVisit }, continuesEdits);
  return true;
}

export function openSession(request: SessionRequest): void {
  void openInNewWorker(request.source.name, () => request);
}

/** Returns the request that opens the source of `current` again, with its edits. */
export function continueRequest(current: Session): SessionRequest {
  const { source, siblings, other, options } = current;
  // A file that was opened for repair stays in the editor, since its original text is invalid.
  const keptEdits = getModifiedText() ?? (current.edits && edits.peek());
  return { source, siblings, other, options, edits: keptEdits, view: keptEdits && "Editor" };
}

/** Reopens the current source with `changes` applied. Edits are kept. */
export function reopenSession(
  changes: Partial<SessionRequest> | ((worker: FileWorker) => Promise<Partial<SessionRequest>>),
): void {
  const current = session.peek();
  if (!current) return;
  const createRequest = async (worker: FileWorker) => ({
    ...continueRequest(current),
    ...(typeof changes === "function" ? await changes(worker) : changes),
  });
  void openInNewWorker(current.source.name, createRequest, { keepsEdits: true });
}

export function changeReadOptions(changes: ReadOptions): void {
  reopenSession({ options: { ...session.peek()?.options, ...changes } });
}

/** Opens a text-format file that has a syntax error in the editor, as a message of `type`. */
export async function repairInEditor(type: string): Promise<void> {
  const current = session.peek();
  if (!current) return;
  const original = await current.worker.api.readTextSource(current.source);
  const options = { ...current.options, type };
  reopenSession({ options, edits: { text: original.text, original }, view: "Editor" });
}

/** Shows the welcome screen. The result is false if the user keeps their edits instead. */
export async function closeSession(visit?: Visit): Promise<boolean> {
  if (!(await confirmDiscardEdits())) return false;
  cancelOpening();
  if (visit) restoreEntry();
  else if (session.peek() ?? !getCurrentEntry()) addEntry(createVisit());
  replaceSession(undefined);
  return true;
}

export function cancelOpening(): void {
  openController?.abort();
}
