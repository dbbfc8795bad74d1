import type { OpenDocument } from "../../state/document.ts";
import { formatCount, formatSize } from "../../ui/format.ts";
import type { FieldDetails } from "../../worker/message/tree.ts";
import { HexView } from "./HexView.tsx";

/** A longer value may be truncated in the tree, so the pane repeats it. */
const MAX_INLINE_VALUE_LENGTH = 20;

function formatByteRanges({ ranges }: FieldDetails): string {
  if (ranges.length === 0) return "It takes no bytes.";
  const size = ranges.reduce((sum, [start, end]) => sum + end - start, 0);
  const rangeCount = ranges.length > 1 ? ` in ${formatCount(ranges.length)} ranges,` : "";
  return `${formatSize(size)}${rangeCount} from offset 0x${ranges[0][0].toString(16)}`;
}

interface Props {
  document: OpenDocument;
  details: FieldDetails | undefined;
}

/** The selected field's description, and its byte ranges in the message. */
export function FieldPane({ document, details }: Props) {
  const isEncoded = document.summary.encoding !== "binary";
  return (
    <section class="sidebar field-pane" aria-label="Selected field">
      <div class="field-details" tabIndex={0}>
        {details ? (
          <>
            <h2 class="mono">{details.path}</h2>
            <p class="mono muted">{details.declaration ?? "The schema has no such field."}</p>
            {details.description && <p>{details.description}</p>}
            <p class="muted">
              {formatByteRanges(details)}
              {isEncoded && details.ranges.length > 0 && " of the binary form"}
            </p>
            {details.value && details.value.length > MAX_INLINE_VALUE_LENGTH && (
              <p class="mono value">{details.value}</p>
            )}
          </>
        ) : (
          <p class="muted">Select a field to see what it means, and its bytes.</p>
        )}
      </div>
      <HexView document={document} ranges={details?.ranges} isNarrow />
    </section>
  );
}
