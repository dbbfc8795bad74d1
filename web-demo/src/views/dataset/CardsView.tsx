import { RecordBrowser, type RecordViews } from "../records/RecordBrowser.tsx";
import { CARD_PAGE_SIZE, RecordCards } from "../records/RecordCards.tsx";
import { DatasetFrame, type DatasetViewProps, type OpenSplit } from "./DatasetFrame.tsx";
import { FilterInput } from "./FilterInput.tsx";

export function CardsView({ document, Views }: DatasetViewProps) {
  return (
    <DatasetFrame document={document}>
      {(split) => <SplitCards split={split} Views={Views} />}
    </DatasetFrame>
  );
}

export function SplitCards({ split, Views }: { split: OpenSplit; Views: RecordViews }) {
  const { api, hasFeatures, hasType } = split;
  const filter = hasFeatures ? split.filter : "";
  return (
    <RecordBrowser
      name="cards"
      filter={filter}
      readPage={(start, onProgress) =>
        api.readCards({ filter, start, maxSize: CARD_PAGE_SIZE }, onProgress)
      }
      openRecord={(index) => api.openRecord(index)}
      Views={Views}
      tools={hasFeatures && <FilterInput split={split} />}
    >
      {(page, onOpen) => <RecordCards page={page} onOpen={hasType ? onOpen : undefined} />}
    </RecordBrowser>
  );
}
