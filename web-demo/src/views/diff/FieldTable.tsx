import type { Difference } from "tensorproto";
import { formatCount, formatQuantity, formatRounded } from "../../ui/format.ts";
import { EmptyState, LoadingState } from "../../ui/Notice.tsx";
import { Pager } from "../../ui/Pager.tsx";
import { useRemote } from "../../ui/use-remote.ts";
import { useViewState } from "../../ui/use-view-state.ts";
import type { DiffSummary } from "../../worker/diff/api.ts";
import type { DiffProps } from "./props.ts";

const PAGE_SIZE = 50;
const INTEGER = /^-?\d+$/;
const DECIMAL = /^-?\d+(\.\d+)?(e[-+]?\d+)?$/;

/** The fields, records and names that differ. Their texts wrap, so the rows are paged. */
export function FieldTable(props: DiffProps & { summary: DiffSummary; filter: string }) {
  const { api, names, request, summary, filter } = props;
  const listKey = JSON.stringify([request, filter]);
  const [position, setPosition] = useViewState("diff.page", { listKey, start: 0 });
  const start = position.listKey === listKey ? position.start : 0;
  const { value: page, error } = useRemote(
    () => api.getFieldRows(filter, { start, end: start + PAGE_SIZE }),
    [summary, filter, start],
  );
  if (!page) return <LoadingState error={error} />;
  if (page.matchCount === 0) return <EmptyState>No name matches.</EmptyState>;
  return (
    <>
      <Pager
        noun="differences"
        start={start}
        size={PAGE_SIZE}
        count={page.matchCount}
        onMove={(index) => setPosition({ listKey, start: index })}
      />
      <div class="scroller" key={page.start} role="group" aria-label="Differences" tabIndex={0}>
        <table class="differences">
          <thead>
            <tr>
              <th scope="col">Field</th>
              <th scope="col">{names[0]}</th>
              <th scope="col">{names[1]}</th>
            </tr>
          </thead>
          <tbody class="mono">
            {page.rows.map((difference, i) => (
              <Row key={i} difference={difference} />
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}

/** Says by how much two values differ, if they are numbers, or tensors of resources or variants. */
function describeAmount(difference: Difference): string | undefined {
  if (difference.kind === "values") {
    const { count, total, position } = difference;
    const proportion = `${formatCount(count)} of ${formatQuantity(total, "value")}`;
    return `${proportion} ${count === 1 ? "differs" : "differ"}, such as [${position.join(", ")}]`;
  }
  const { a = "", b = "" } = difference;
  if (!DECIMAL.test(a) || !DECIMAL.test(b)) return undefined;
  const areIntegers = INTEGER.test(a) && INTEGER.test(b);
  const error = Math.abs(areIntegers ? Number(BigInt(a) - BigInt(b)) : Number(a) - Number(b));
  const relative =
    Number(b) === 0 ? "" : `, relative ${formatRounded(error / Math.abs(Number(b)))}`;
  return `differs by ${formatRounded(error)}${relative}`;
}

function Row({ difference }: { difference: Difference }) {
  const { path, a, b, variableName } = difference;
  const note = variableName ?? describeAmount(difference);
  const absent = <span class="muted">not set</span>;
  return (
    <tr>
      <th scope="row">
        {path || (difference.kind === "values" ? "values" : "dtype and shape")}
        {note && <p class="muted">{note}</p>}
      </th>
      <td>{a === undefined ? absent : <del>{a}</del>}</td>
      <td>{b === undefined ? absent : <ins>{b}</ins>}</td>
    </tr>
  );
}
