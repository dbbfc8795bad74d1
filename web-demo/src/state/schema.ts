// The user's latest schema. It applies to every file, and the browser stores it between page loads.
import { signal } from "@preact/signals";
import type { SourceFile } from "../worker/source.ts";

type Schema = readonly SourceFile[];

const STORE_NAME = "schema";
/** Other pages of the same origin may have databases too. */
const DATABASE_NAME = `tensorproto ${location.pathname.replace(/index\.html$/, "")}`;
const DATABASE_VERSION = 1;

export const rememberedSchema = signal<Schema | undefined>(undefined);
/** Reopening a file with a schema that the user has since replaced or forgotten does not restore it. */
const seenSchemas = new WeakSet<Schema>();

function waitForResult<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => {
      resolve(request.result);
    };
    request.onerror = () => {
      reject(request.error ?? new Error("The IndexedDB request failed."));
    };
  });
}

async function runRequest<T>(createRequest: (store: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  const opening = indexedDB.open(DATABASE_NAME, DATABASE_VERSION);
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE_NAME);
  const database = await waitForResult(opening);
  const store = database.transaction(STORE_NAME, "readwrite").objectStore(STORE_NAME);
  return waitForResult(createRequest(store)).finally(() => {
    database.close();
  });
}

function setSchema(schema: Schema): void {
  seenSchemas.add(schema);
  rememberedSchema.value = schema;
}

type StoredFile = [path: string, content: ArrayBuffer];

const toSourceFile = ([path, content]: StoredFile) => ({ path, file: new File([content], path) });

/** Where the browser denies storage, a schema lasts until the page is closed. */
const ignoreStorageError = () => undefined;

const loading = runRequest((store) => store.get(0) as IDBRequest<StoredFile[] | undefined>).then(
  (files) => {
    if (files) setSchema(files.map(toSourceFile));
  },
  ignoreStorageError,
);

export async function getRememberedSchema(): Promise<Schema | undefined> {
  await loading;
  return rememberedSchema.peek();
}

export async function rememberSchema(schema: Schema): Promise<void> {
  if (seenSchemas.has(schema)) return;
  seenSchemas.add(schema);
  // A File becomes unreadable when it changes on disk, so its content is copied.
  const readFile = async ({ path, file }: SourceFile): Promise<StoredFile> => [
    path,
    await file.arrayBuffer(),
  ];
  const files = await Promise.all(schema.map(readFile)).catch(ignoreStorageError);
  if (!files) return;
  setSchema(files.map(toSourceFile));
  await runRequest((store) => store.put(files, 0)).catch(ignoreStorageError);
}

export async function forgetSchema(): Promise<void> {
  await runRequest((store) => store.clear()).catch(ignoreStorageError);
  rememberedSchema.value = undefined;
}
