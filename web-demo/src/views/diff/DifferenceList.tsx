import { session } from "../../state/session.ts";
import { Detail } from "../../ui/Detail.tsx";
import { formatCount, formatQuantity } from "../../ui/format.ts";
import { EmptyState, LoadingState } from "../../ui/Notice.tsx";
import { Tabs } from "../../ui/Tabs.tsx";
import { useTask } from "../../ui/use-task.ts";
import { useNavigationState, useViewState, ViewScope } from "../../ui/use-view-state.ts";
import type { ComparisonPlan, DiffSummary } from "../../worker/diff/api.ts";
import type { ValuesRow } from "../../worker/diff/differences.ts";
import { FieldTable } from "./FieldTable.tsx";
import type { DiffProps } from "./props.ts";
import { ValueDifferences } from "./ValueDifferences.tsx";
import { ValuesTable } from "./ValuesTable.tsx";

type Props = DiffProps & { plan: ComparisonPlan };

/** Everything that differs. A pair of tensors opens in `ValueDifferences`. */
export function DifferenceList(props: Props) {
  const { api, request, plan } = props;
  const [opened, setOpened] = useNavigationState<ValuesRow | undefined>("diff.opened", undefined);
  const comparison = useTask(
    "Comparing",
    (onProgress) => api.findDifferences(request, onProgress),
    [plan, JSON.stringify(request)],
  );
  const summary = comparison.value;
  const list = (
    <>
      {plan.isGraphOnly && (
        <p class="notice" role="note">
          Only the graphs were compared, not the variables or assets. To compare those, open the
          complete directories of both models.
        </p>
      )}
      {!plan.isGraphOnly && plan.missingFiles.length > 0 && (
        <p class="notice" role="note">
          Not compared, because a model lacks them: {plan.missingFiles.join(", ")}
        </p>
      )}
      {summary && summary.corruptionCount > 0 && (
        <p class="notice" role="note">
          Not compared: {formatQuantity(summary.corruptionCount, "corrupt or truncated range")} of
          the event files.
        </p>
      )}
      {!summary ? (
        <LoadingState {...comparison} />
      ) : summary.valuesCount + summary.fieldCount === 0 ? (
        <EmptyState>{describeEquality(props)}</EmptyState>
      ) : (
        <Tables {...props} summary={summary} onOpen={setOpened} />
      )}
    </>
  );
  return (
    <Detail
      list={list}
      title={opened?.name}
      backLabel="All differences"
      onBack={() => setOpened(undefined)}
    >
      {opened && (
        <ViewScope name={opened.path}>
          <ValueDifferences key={opened.path} {...props} path={opened.path} />
        </ViewScope>
      )}
    </Detail>
  );
}

function describeEquality({ names: [a, b], plan, request }: Props): string {
  const subject = plan.isGraphOnly
    ? "The graphs of "
    : plan.missingFiles.length > 0
      ? "The other files of "
      : request.method === "Series"
        ? "The logged values and hyperparameters of "
        : "";
  const hasTolerance = Object.values(request.tolerances).some(Boolean);
  const exception = session.value?.options?.ignoreUnknown ? ", apart from any skipped fields" : "";
  return `${subject}${a} and ${b} are equal${hasTolerance ? " within the tolerance" : ""}${exception}.`;
}

function Tables(props: Props & { summary: DiffSummary; onOpen: (row: ValuesRow) => void }) {
  const { valuesCount, fieldCount, hasMore } = props.summary;
  const [prefersFields, setPrefersFields] = useViewState("diff.prefersFields", false);
  const [filter, setFilter] = useViewState("diff.filter", "");
  const showsFields = valuesCount === 0 || (prefersFields && fieldCount > 0);
  const table = showsFields ? (
    <FieldTable {...props} filter={filter} />
  ) : (
    <ValuesTable {...props} filter={filter} />
  );
  const tools = (
    <>
      <h2>
        {formatQuantity(valuesCount + fieldCount, "difference") + (hasMore ? ", and more" : "")}
      </h2>
      {!showsFields && <span class="muted">Open a row to see its values.</span>}
      <input
        type="search"
        class="align-end"
        aria-label="Filter differences"
        placeholder="Filter by name"
        value={filter}
        onInput={(event) => setFilter(event.currentTarget.value)}
      />
    </>
  );
  if (valuesCount === 0 || fieldCount === 0) {
    return (
      <>
        <div class="toolbar">{tools}</div>
        {table}
      </>
    );
  }
  const tabs = [`Values (${formatCount(valuesCount)})`, `Other (${formatCount(fieldCount)})`];
  return (
    <Tabs
      label="Kinds of difference"
      names={tabs}
      selected={tabs[Number(showsFields)]}
      onSelect={(name) => setPrefersFields(name === tabs[1])}
      tools={tools}
    >
      {table}
    </Tabs>
  );
}
