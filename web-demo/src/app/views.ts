// The views, and the selection of views for each layout.
import { isFileDocument, type SourceDocument } from "../state/document.ts";
import { lazy } from "../ui/lazy.tsx";
import { repairLocale } from "../ui/repair-locale.ts";

export const VIEWS = {
  Differences: lazy(async () => (await import("../views/diff/DiffView.tsx")).DiffView),
  Tensor: lazy(async () => (await import("../views/tensor/TensorView.tsx")).TensorView),
  Model: lazy(async () => (await import("../views/model/ModelView.tsx")).ModelView),
  Profile: lazy(async () => (await import("../views/model/ProfileView.tsx")).ProfileView),
  Tensors: lazy(async () => (await import("../views/model/TensorsView.tsx")).TensorsView),
  Charts: lazy(async () => {
    repairLocale();
    return (await import("../views/logs/LogsView.tsx")).LogsView;
  }),
  Table: lazy(async () => (await import("../views/dataset/TableView.tsx")).TableView),
  Features: lazy(async () => (await import("../views/dataset/FeaturesView.tsx")).FeaturesView),
  Gallery: lazy(async () => (await import("../views/dataset/GalleryView.tsx")).GalleryView),
  Records: lazy(async () => (await import("../views/records/RecordsView.tsx")).RecordsView),
  Editor: lazy(async () => (await import("../views/config/ConfigView.tsx")).ConfigView),
  Message: lazy(async () => (await import("../views/message/MessageView.tsx")).MessageView),
};

export type ViewName = keyof typeof VIEWS;

const PROFILE_TYPE = /^tensorflow\.(RunMetadata|StepStats|profiler\.XSpace)$/;
const DATASET_VIEWS: ViewName[] = ["Table", "Features", "Gallery", "Records"];

/** The first view is the default. */
export function listViews(document: SourceDocument): ViewName[] {
  const { layout, isCompared } = document.summary;
  const file = isFileDocument(document) ? document.summary : undefined;
  const tensors = (file?.tensorCount ?? 0) > 0 && "Tensors";
  const profile = PROFILE_TYPE.test(file?.type ?? "") && "Profile";
  const editor = file?.isEditable === true && "Editor";
  const viewsByLayout: Record<typeof layout, (ViewName | false)[]> = {
    tensor: ["Tensor", "Message", editor],
    model: ["Model", "Message", editor],
    checkpoint: ["Tensors"],
    events: ["Charts", "Records"],
    logDirectory: ["Charts"],
    records: ["Records"],
    examples: DATASET_VIEWS,
    dataset: DATASET_VIEWS,
    config: [editor, tensors, "Message"],
    message: [profile, tensors, "Message", editor],
  };
  return [isCompared && ("Differences" as const), ...viewsByLayout[layout]].filter(
    (name) => name !== false,
  );
}
