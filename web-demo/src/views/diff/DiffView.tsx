import type { Remote } from "comlink";
import type { SourceDocument } from "../../state/document.ts";
import { getModifiedText } from "../../state/edits.ts";
import { openSession, session } from "../../state/session.ts";
import { ErrorNotice } from "../../ui/ErrorNotice.tsx";
import { LoadingState } from "../../ui/Notice.tsx";
import { NumberField } from "../../ui/NumberField.tsx";
import { Tabs } from "../../ui/Tabs.tsx";
import { useApi } from "../../ui/use-api.ts";
import { useTask } from "../../ui/use-task.ts";
import { useNavigationState, useViewState, ViewScope } from "../../ui/use-view-state.ts";
import type { ComparisonApi, ComparisonPlan, Splits } from "../../worker/diff/api.ts";
import type { Tolerances } from "../../worker/diff/differences.ts";
import type { Pair } from "../../worker/diff/operands.ts";
import "./diff.css";
import { DifferenceList } from "./DifferenceList.tsx";
import { FeatureDifferences } from "./FeatureDifferences.tsx";
import { useChangedPath } from "./use-changed-path.ts";
import { ValueDifferences } from "./ValueDifferences.tsx";

export function DiffView({ document }: { document: SourceDocument }) {
  const { value: api, error } = useApi(document, (remote) => remote.openComparison());
  return api ? <Comparison api={api} document={document} /> : <LoadingState error={error} />;
}

interface Props {
  api: Remote<ComparisonApi>;
  document: SourceDocument;
}

function Comparison({ api, document }: Props) {
  const planning = useTask("Comparing", (onProgress) => api.planComparison(onProgress), [document]);
  const { source, other } = session.value ?? {};
  if (!planning.value || !source || !other) return <LoadingState {...planning} />;
  const names = [getModifiedText() ? `${source.name} (edited)` : source.name, other.name] as const;
  return <PlannedComparison api={api} plan={planning.value} sourceNames={names} />;
}

/** Both sides get the same split if they have one in common, unless they are the same dataset. */
function getDefaultSplits({ splits: [a, b] }: ComparisonPlan, isOneSource: boolean): Splits {
  const common = isOneSource ? undefined : a.find((name) => b.includes(name));
  return [common ?? a.at(0), common ?? b.at(isOneSource ? 1 : 0)];
}

interface PlannedProps {
  api: Remote<ComparisonApi>;
  plan: ComparisonPlan;
  sourceNames: Pair<string>;
}

function PlannedComparison({ api, plan, sourceNames }: PlannedProps) {
  const { source, other, siblings, options, document } = session.value ?? {};
  const isOneSource = source === other;
  const [method, setMethod] = useNavigationState("diff.method", plan.methods[0]);
  const [splits, setSplits] = useViewState("diff.splits", getDefaultSplits(plan, isOneSource));
  const [tolerances, setTolerances] = useViewState<Tolerances>("diff.tolerances", {});
  const [threshold, setThreshold] = useViewState<number | undefined>("diff.threshold", undefined);
  const changedPath = useChangedPath([source, other], tolerances);
  if (!source || !other) return null;
  if (changedPath !== undefined) {
    const reason = "the file has changed since it was opened; open it again to compare it";
    return <ErrorNotice error={{ file: changedPath, reason }} />;
  }

  const getName = (side: number) => {
    const name = sourceNames[side] + (splits[side] ? ` (${splits[side]})` : "");
    const isAmbiguous = sourceNames[0] === sourceNames[1] && splits[0] === splits[1];
    return isAmbiguous ? `${name} (${side === 0 ? "first" : "second"})` : name;
  };
  const names = [getName(0), getName(1)] as const;
  const renderTolerance = (label: string, name: keyof Tolerances) => (
    <NumberField
      label={label}
      min={0}
      placeholder="0"
      value={tolerances[name]}
      onChange={(value) => setTolerances({ ...tolerances, [name]: value })}
    />
  );
  const renderSplit = (label: string, side: number) =>
    plan.splits[side].length > 0 && (
      <label>
        {label}
        <select
          value={splits[side]}
          onChange={({ currentTarget: { value } }) =>
            setSplits(side === 0 ? [value, splits[1]] : [splits[0], value])
          }
        >
          {plan.splits[side].map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </label>
    );
  const tools = (
    <>
      {!isOneSource && <span class="muted diff-counts">{sourceNames.join(" against ")}</span>}
      {renderSplit("First split", 0)}
      {renderSplit("Second split", 1)}
      <button
        onClick={() =>
          isOneSource
            ? setSplits([splits[1], splits[0]])
            : openSession({ source: other, other: source, siblings, options })
        }
      >
        Swap sides
      </button>
      <span class="actions diff-settings">
        {method === "Statistics" ? (
          <NumberField
            label="Minimum distance"
            min={0}
            max={1}
            placeholder="0.05"
            value={threshold}
            onChange={setThreshold}
          />
        ) : (
          document?.summary.layout !== "config" && (
            <>
              {renderTolerance("Absolute tolerance", "absoluteTolerance")}
              {renderTolerance("Relative tolerance", "relativeTolerance")}
            </>
          )
        )}
      </span>
    </>
  );

  const props = { api, names, request: { method, splits, tolerances } };
  const content = (
    <ViewScope key={method} name={method}>
      {method === "Statistics" ? (
        <FeatureDifferences {...props} threshold={threshold} />
      ) : plan.isTensorPair ? (
        <ValueDifferences {...props} path="" />
      ) : (
        <DifferenceList {...props} plan={plan} />
      )}
    </ViewScope>
  );
  return plan.methods.length > 1 ? (
    <Tabs
      label="Compare by"
      names={plan.methods}
      selected={method}
      onSelect={setMethod}
      tools={tools}
    >
      {content}
    </Tabs>
  ) : (
    <>
      <div class="toolbar">{tools}</div>
      {content}
    </>
  );
}
