import type { OpenDocument } from "../../state/document.ts";
import { EmptyState, LoadingState } from "../../ui/Notice.tsx";
import { Tabs } from "../../ui/Tabs.tsx";
import { useTask } from "../../ui/use-task.ts";
import { useViewState } from "../../ui/use-view-state.ts";
import type { TensorMetadata } from "../../worker/tensor/api.ts";
import { getDefaultSlice, findImageSlice } from "../../worker/tensor/slice.ts";
import { Grid } from "./Grid.tsx";
import { Raster } from "./Raster.tsx";
import { SliceControls } from "./SliceControls.tsx";
import { StringCards } from "./StringCards.tsx";
import "./tensor.css";
import { TensorSummary } from "./TensorSummary.tsx";

export interface TensorProps {
  document: OpenDocument;
  tensor: TensorMetadata;
}

type Mode = "Grid" | "Heat map" | "Image" | "Text" | "Pictures";

/** A plane with more elements opens as a heat map instead of a grid. */
const MAX_DEFAULT_GRID_ELEMENTS = 1024;

function listModes({ content, shape, buckets }: TensorMetadata): [modes: Mode[], first: Mode] {
  if (content === "handles" || buckets) return [["Grid"], "Grid"];
  if (content === "images") return [["Pictures", "Grid"], "Pictures"];
  if (content === "text") return [["Text", "Grid"], shape.length > 1 ? "Grid" : "Text"];
  const image = findImageSlice(shape);
  if (image) {
    const isChannelsLast = image.channels === shape.length - 1;
    return [["Grid", "Heat map", "Image"], isChannelsLast ? "Image" : "Grid"];
  }
  const { rows = -1, columns = -1 } = getDefaultSlice(shape);
  const isLarge = shape[rows] * shape[columns] > MAX_DEFAULT_GRID_ELEMENTS;
  return [["Grid", "Heat map"], isLarge ? "Heat map" : "Grid"];
}

interface Props {
  document: OpenDocument;
  index?: number;
}

export function TensorView({ document, index = 0 }: Props) {
  const reading = useTask(
    "Reading the tensor",
    (onProgress) => document.remote.tensors.loadTensor(index, onProgress),
    [document, index],
  );
  const tensor = reading.value;
  if (!tensor) return <LoadingState {...reading} />;
  return (
    <div class="split tensor" key={tensor}>
      {tensor.count > 0 ? (
        <Values document={document} tensor={tensor} />
      ) : (
        <div class="fill">
          <EmptyState>This tensor has no elements.</EmptyState>
        </div>
      )}
      <TensorSummary document={document} tensor={tensor} />
    </div>
  );
}

function Values({ document, tensor }: TensorProps) {
  const { shape } = tensor;
  const [modes, defaultMode] = listModes(tensor);
  const [selectedMode, setMode] = useViewState("tensor.mode", defaultMode);
  // An edit can change the dtype and the shape.
  const mode = modes.includes(selectedMode) ? selectedMode : defaultMode;
  const image = findImageSlice(shape);
  const [plane, setPlane] = useViewState(
    `tensor.slice ${shape.join()}`,
    image ? { ...image, channels: undefined } : getDefaultSlice(shape),
  );
  const slice = image && mode === "Image" ? { ...image, indexes: plane.indexes } : plane;
  const isSliced = mode !== "Text" && mode !== "Pictures";
  const props = { document, tensor, slice };
  return (
    <Tabs label="Ways to see the values" names={modes} selected={mode} onSelect={setMode}>
      {isSliced && (
        <SliceControls
          shape={shape}
          slice={slice}
          onChange={(changes) => setPlane({ ...plane, ...changes })}
        />
      )}
      {mode === "Grid" && <Grid key={`${slice.rows ?? ""},${slice.columns ?? ""}`} {...props} />}
      {(mode === "Heat map" || mode === "Image") && <Raster key={mode} {...props} />}
      {!isSliced && <StringCards {...props} />}
    </Tabs>
  );
}
