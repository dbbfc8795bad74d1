// Converts dropped, selected and pasted input to a request to open it.
import { signal } from "@preact/signals";
import type { OnProgress } from "../worker/progress.ts";
import type { SampleName } from "../worker/samples/index.ts";
import {
  createFileSource,
  getItemName,
  type ReadOptions,
  type SourceFile,
} from "../worker/source.ts";
import { listDroppedFiles } from "./dropped-files.ts";
import { getRememberedSchema } from "./schema.ts";
import {
  continueRequest,
  openInNewWorker,
  openSession,
  session,
  type SessionRequest,
} from "./session.ts";
import { type FileWorker, sendFiles } from "./workers.ts";

export const NEW_CONFIG_NAME = "New config";

/** A paste that would replace the open file, and so waits for the user's confirmation. */
export const pendingPaste = signal<string | readonly File[] | undefined>(undefined);

export function toSourceFile(file: File): SourceFile {
  return { path: file.webkitRelativePath || file.name, file };
}

export function openFiles(files: readonly File[]): void {
  if (files.length === 0) return;
  const sourceFiles = files.map(toSourceFile);
  const groups = files[0].webkitRelativePath ? [sourceFiles] : sourceFiles.map((file) => [file]);
  openDroppedFiles(getItemName(sourceFiles[0]), () => Promise.resolve(groups));
}

/** Each group is one dropped item. A schema alone keeps the edits, and any other drop asks first. */
function openDroppedFiles(
  name: string,
  listGroups: (onProgress: OnProgress) => Promise<SourceFile[][]>,
): void {
  const createRequest = async (worker: FileWorker, onProgress: OnProgress) =>
    selectDrop(worker, joinGroups(await listGroups(onProgress)));
  void openInNewWorker(name, createRequest, { keepsEdits: true });
}

async function selectDrop(
  worker: FileWorker,
  files: readonly SourceFile[],
): Promise<SessionRequest> {
  const content = await worker.api.selectSources(await sendFiles(worker, files));
  const { isCompared, schema = await getRememberedSchema() } = content;
  const sources = content.sources.map((source) => worker.files.unpackSource(source));
  if (sources.length > 0) {
    const siblings = sources.length > 1 ? sources : undefined;
    return {
      source: sources[0],
      other: isCompared ? sources[1] : undefined,
      siblings,
      options: { schema },
    };
  }
  const current = session.peek();
  if (current?.source.files.length && current.source.name !== NEW_CONFIG_NAME) {
    const request = continueRequest(current);
    return { ...request, options: { ...request.options, schema, type: undefined } };
  }
  return createNewConfigRequest({ schema, type: await worker.api.findRootType(schema ?? []) });
}

function createNewConfigRequest(options: ReadOptions): SessionRequest {
  return { source: createFileSource(new File(["\n"], NEW_CONFIG_NAME)), options, view: "Editor" };
}

export function openNewConfig(options: ReadOptions): void {
  openSession(createNewConfigRequest(options));
}

/** Must be called during the drop event, since `transfer.items` is cleared after it. */
export function openDrop(transfer: DataTransfer): void {
  const entries = Array.from(transfer.items, (item) => item.webkitGetAsEntry()).filter(
    (entry) => entry !== null,
  );
  if (entries.some((entry) => entry.isDirectory)) {
    openDroppedFiles(entries[0].name, (onProgress) => listDroppedFiles(entries, onProgress));
  } else if (transfer.files.length > 0) {
    openFiles([...transfer.files]);
  } else {
    handlePaste(transfer.getData("text/plain"));
  }
}

/** Opens a paste outside any text field, after a confirmation if it would replace the open file. */
export function handlePaste(content: string | readonly File[]): void {
  if (typeof content === "string" && content.trim() === "") return;
  if (session.peek()) pendingPaste.value = content;
  else openPaste(content);
}

export function openPaste(content: string | readonly File[]): void {
  if (typeof content !== "string") openFiles(content);
  else {
    const source = createFileSource(new File([content], "Pasted text"));
    void openInNewWorker(source.name, async () => ({
      source,
      options: { schema: await getRememberedSchema() },
    }));
  }
}

export function openSample(name: SampleName): void {
  void openInNewWorker("a sample", async (worker) => ({
    ...(await selectDrop(worker, await worker.api.getSampleFiles(name))),
    options: {},
  }));
}

/** Items from different directories can have the same name. */
function joinGroups(groups: readonly SourceFile[][]): SourceFile[] {
  const names = groups.flatMap((group) => group.slice(0, 1).map(getItemName));
  if (new Set(names).size === names.length) return groups.flat();
  return groups.flatMap((group, i) =>
    group.map(({ path, file }) => ({ path: `item ${i + 1}/${path}`, file })),
  );
}
