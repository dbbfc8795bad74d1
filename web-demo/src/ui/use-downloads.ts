import { type Signal, signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext, useLayoutEffect } from "preact/hooks";
import type { Export } from "../worker/exports.ts";
import type { OnProgress } from "../worker/progress.ts";

export interface Download {
  readonly label: string;
  readonly extension: string;
  readonly create: (onProgress: OnProgress) => Promise<Export>;
}

export type DownloadGroups = Signal<readonly (readonly Download[])[]>;

export const DownloadsContext = createContext<DownloadGroups>(signal([]));

/** Adds a group of rows to the nearest toolbar's Download menu while the component is mounted. */
export function useDownloads(
  listDownloads: () => readonly Download[],
  inputs: readonly unknown[],
): void {
  const groups = useContext(DownloadsContext);
  useLayoutEffect(() => {
    const group = listDownloads();
    groups.value = [...groups.peek(), group];
    return () => {
      groups.value = groups.peek().filter((other) => other !== group);
    };
  }, inputs);
}
