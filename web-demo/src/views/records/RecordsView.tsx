import type { OpenDocument } from "../../state/document.ts";
import { lazy } from "../../ui/lazy.tsx";
import { RecordBrowser, type RecordViews } from "./RecordBrowser.tsx";
import { CARD_PAGE_SIZE, RecordCards } from "./RecordCards.tsx";

const CardsView = lazy(async () => (await import("../dataset/CardsView.tsx")).CardsView);

export function RecordsView({ document, Views }: { document: OpenDocument; Views: RecordViews }) {
  const { remote, summary } = document;
  if (summary.layout === "dataset" || summary.layout === "examples")
    return <CardsView document={document} Views={Views} />;
  return (
    <RecordBrowser
      name="cards"
      readPage={(start, onProgress) => remote.records.readCards(start, CARD_PAGE_SIZE, onProgress)}
      openRecord={(index) => remote.openRecord(index)}
      Views={Views}
    >
      {(page, onOpen) => (
        <RecordCards page={page} onOpen={summary.type === undefined ? undefined : onOpen} />
      )}
    </RecordBrowser>
  );
}
