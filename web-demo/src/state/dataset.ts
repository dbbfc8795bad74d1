import type { Remote } from "comlink";
import type { DatasetApi } from "../worker/dataset/api.ts";
import type { SourceDocument } from "./document.ts";

const apis = new WeakMap<SourceDocument, Promise<Remote<DatasetApi>>>();

/** The proxy is retained, since comlink closes the port of a collected one even during a call. */
export function loadDatasetApi(document: SourceDocument): Promise<Remote<DatasetApi>> {
  const api = apis.get(document) ?? document.remote.openDataset();
  apis.set(document, api);
  return api;
}
