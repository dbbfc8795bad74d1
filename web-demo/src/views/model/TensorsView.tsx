import type { ComponentChildren } from "preact";
import { DownloadMenu } from "../../app/DownloadMenu.tsx";
import type { OpenDocument } from "../../state/document.ts";
import { Detail } from "../../ui/Detail.tsx";
import { LoadingState } from "../../ui/Notice.tsx";
import { useDownloads } from "../../ui/use-downloads.ts";
import { useRemote } from "../../ui/use-remote.ts";
import { useNavigationState, ViewScope } from "../../ui/use-view-state.ts";
import type { OnProgress } from "../../worker/progress.ts";
import type { TensorRow } from "../../worker/tensor/table.ts";
import { TensorView } from "../tensor/TensorView.tsx";
import "./model.css";
import { TensorTable } from "./TensorTable.tsx";

interface Props {
  document: OpenDocument;
  /** The pane that is displayed beside the table. */
  sidebar?: ComponentChildren;
}

function listWeightDownloads({ summary: { layout }, remote }: OpenDocument) {
  if (layout !== "model" && layout !== "checkpoint") return [];
  const labels = { safetensors: "Weights alone", npz: "Weights alone for NumPy" };
  return (["safetensors", "npz"] as const).map((format) => ({
    label: labels[format],
    extension: `.${format}`,
    create: async (onProgress: OnProgress) =>
      (await remote.openModel()).exportWeights(format, onProgress),
  }));
}

/** A file's tensors in a table, from which each opens in the tensor view. */
export function TensorsView({ document, sidebar }: Props) {
  const [row, setOpened] = useNavigationState<TensorRow | undefined>("tensors.opened", undefined);
  // An edit can remove the tensor.
  const opened = row && row.index < document.summary.tensorCount ? row : undefined;
  const { value: summary, error } = useRemote(
    () => document.remote.tensors.summarizeTable(),
    [document],
  );
  useDownloads(() => listWeightDownloads(document), [document]);
  return (
    <Detail
      list={
        <div class="split">
          {sidebar}
          <div class="fill">
            {summary ? (
              <TensorTable document={document} summary={summary} onOpen={setOpened} />
            ) : (
              <LoadingState error={error} />
            )}
          </div>
        </div>
      }
      backLabel="All tensors"
      onBack={() => setOpened(undefined)}
      title={opened?.name}
      tools={opened && <DownloadMenu document={document} tensor={opened} />}
    >
      {opened && (
        <ViewScope key={opened.index} name={`tensor ${opened.index}`}>
          <TensorView document={document} index={opened.index} />
        </ViewScope>
      )}
    </Detail>
  );
}
