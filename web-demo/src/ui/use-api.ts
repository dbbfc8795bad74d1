import type { SourceDocument } from "../state/document.ts";
import { type AsyncResult, useRemote } from "./use-remote.ts";

/** Loads a view's API in the worker of `document`. The API of an earlier document is never returned. */
export function useApi<Document extends SourceDocument, Api>(
  document: Document,
  openApi: (remote: Document["remote"]) => Promise<Api>,
): AsyncResult<Api> {
  const { value, error } = useRemote(
    async () => ({ document, api: await openApi(document.remote) }),
    [document],
  );
  return value?.document === document ? { value: value.api } : { ...(error && { error }) };
}
