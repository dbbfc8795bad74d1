import { useSignal } from "@preact/signals";
import {
  isFileDocument,
  loadDocument,
  type OpenDocument,
  type SourceDocument,
} from "../state/document.ts";
import { edits } from "../state/edits.ts";
import { LoadingState } from "../ui/Notice.tsx";
import { Tabs } from "../ui/Tabs.tsx";
import { type DownloadGroups, DownloadsContext } from "../ui/use-downloads.ts";
import { useRemote } from "../ui/use-remote.ts";
import { useNavigationState, ViewScope } from "../ui/use-view-state.ts";
import type { EditedText } from "../worker/source.ts";
import { DownloadMenu } from "./DownloadMenu.tsx";
import { listViews, type ViewName, VIEWS } from "./views.ts";

interface Props {
  document: SourceDocument;
  initialView?: string | undefined;
  /** Separates the view state of a nested document, such as a record, from that of the others. */
  scope?: string;
}

export function DocumentViews({ scope = "document", ...props }: Props) {
  return (
    <ViewScope name={scope}>
      <ViewTabs {...props} />
    </ViewScope>
  );
}

function ViewTabs({ document, initialView }: Props) {
  const names = listViews(document);
  const [selected, setSelected] = useNavigationState("view", initialView ?? names[0]);
  const name = names.find((other) => other === selected) ?? names[0];
  const downloads: DownloadGroups = useSignal([]);
  const edited = edits.value;
  if (names.length === 0) return null;
  return (
    <Tabs
      label="Views"
      variant="major"
      names={names}
      selected={name}
      onSelect={setSelected}
      tools={<DownloadMenu document={document} viewDownloads={downloads} />}
    >
      <DownloadsContext.Provider value={downloads}>
        {edited && name !== "Editor" && isFileDocument(document) ? (
          <EditedView key={name} name={name} document={document} edited={edited} />
        ) : (
          <NamedView key={name} name={name} document={document} />
        )}
      </DownloadsContext.Provider>
    </Tabs>
  );
}

function NamedView({ name, document }: { name: ViewName; document: SourceDocument }) {
  const View = VIEWS[name];
  // `listViews` lists the views that need a file only for a file.
  return <View document={document as OpenDocument} Views={DocumentViews} />;
}

/** Once there are edits, every view shows the message as edited. */
function EditedView(props: { name: ViewName; document: OpenDocument; edited: EditedText }) {
  const { name, document, edited } = props;
  const { value, error } = useRemote(
    () => loadDocument(document.remote.openEdits(edited)),
    [edited.text],
  );
  return value ? <NamedView name={name} document={value} /> : <LoadingState error={error} />;
}
