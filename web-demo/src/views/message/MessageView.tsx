import { useMemo } from "preact/hooks";
import type { OpenDocument } from "../../state/document.ts";
import { CopyButton } from "../../ui/CopyButton.tsx";
import { Tabs } from "../../ui/Tabs.tsx";
import { useRemote } from "../../ui/use-remote.ts";
import { useNavigationState, useViewState, ViewScope } from "../../ui/use-view-state.ts";
import type { Expansion } from "../../worker/message/branch.ts";
import type { LineMatch } from "../../worker/message/lines.ts";
import { FieldPane } from "./FieldPane.tsx";
import { HexView } from "./HexView.tsx";
import "./message.css";
import { SearchBox } from "./SearchBox.tsx";
import { TextLines } from "./TextLines.tsx";
import { type Selection, TreeRows } from "./TreeRows.tsx";

const REPRESENTATIONS = ["Tree", "Text", "JSON", "Hex"] as const;

export function MessageView({ document }: { document: OpenDocument }) {
  const { message } = document.remote;
  const [representation, setRepresentation] = useNavigationState<(typeof REPRESENTATIONS)[number]>(
    "message.tab",
    "Tree",
  );
  const [withDefaults, setWithDefaults] = useViewState("message.withDefaults", false);
  // Each selection is a new object, since a search can expand the tree and select the same row index.
  const [selection, setSelection] = useViewState<Selection | undefined>(
    "message.selection",
    undefined,
  );
  const [expansion, setExpansion] = useViewState<Expansion | undefined>(
    "message.expansion",
    undefined,
  );
  const [lineMatch, setLineMatch] = useViewState<LineMatch | undefined>(
    `message.${representation}.match`,
    undefined,
  );
  // The worker's tree is new after Back or an edit. This call precedes the children's requests.
  useMemo(() => {
    if (expansion) void message.setExpansion(expansion);
  }, [document]);
  const saveExpansion = () => void message.getExpansion().then(setExpansion);
  const { value: details } = useRemote(
    async () => selection && message.getDetails(selection.row, withDefaults),
    [selection],
  );
  const encoding =
    representation === "JSON" ? "json" : representation === "Text" ? "text" : undefined;

  async function revealMatch(index: number) {
    const row = await message.revealMatch(index);
    saveExpansion();
    if (row >= 0) setSelection({ row, align: "center" });
  }

  const treeTools = representation === "Tree" && (
    <>
      <SearchBox
        label="Search names and values"
        findMatches={(query) => message.findMatches(query, withDefaults)}
        inputs={[withDefaults]}
        onMatch={(index, result) => result && void revealMatch(index)}
      />
      <label>
        <input
          type="checkbox"
          checked={withDefaults}
          onChange={() => {
            setSelection(undefined);
            setWithDefaults(!withDefaults);
          }}
        />
        Show defaults
      </label>
    </>
  );
  const textTools = encoding && (
    <>
      <SearchBox
        label="Search the text"
        findMatches={async (query) => {
          const result = await message.findLineMatches(encoding, query);
          return { ...result, count: result.matches.length };
        }}
        inputs={[]}
        onMatch={(index, result) => setLineMatch(result && { ...result.matches[index] })}
      />
      <CopyButton label="Copy all" text={() => message.getText(encoding)} />
    </>
  );

  return (
    <Tabs
      label="Forms of the message"
      names={REPRESENTATIONS}
      selected={representation}
      onSelect={setRepresentation}
      tools={
        <ViewScope key={representation} name={`message.${representation}`}>
          {treeTools}
          {textTools}
        </ViewScope>
      }
    >
      {representation === "Tree" && (
        <div class="split">
          <TreeRows
            document={document}
            withDefaults={withDefaults}
            selection={selection}
            onSelect={(row) => setSelection({ row })}
            onToggle={saveExpansion}
          />
          <FieldPane document={document} details={details} />
        </div>
      )}
      {encoding && (
        <TextLines
          key={encoding}
          match={lineMatch}
          fetchLines={(start, end) => message.getLines(encoding, start, end, lineMatch)}
          fetchText={() => message.getText(encoding)}
        />
      )}
      {representation === "Hex" && <HexView document={document} ranges={details?.ranges} />}
    </Tabs>
  );
}
