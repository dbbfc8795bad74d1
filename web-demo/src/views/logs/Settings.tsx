// The settings that all cards share, and their controls.
import { useMemo } from "preact/hooks";
import { useViewState } from "../../ui/use-view-state.ts";
import type { HistogramOptions } from "../../worker/logs/histogram-charts.ts";
import type { ScalarOptions } from "../../worker/logs/scalar-chart.ts";
import { Select } from "./Select.tsx";

type ChartOptions = ScalarOptions & HistogramOptions;

const DEFAULT_OPTIONS: ChartOptions = {
  xUnit: "step",
  smoothing: 0,
  isLogScale: false,
  ignoresOutliers: false,
  showsPreempted: false,
  mode: "ridges",
};
export const X_UNIT_LABELS = {
  step: "Step",
  relativeTime: "Relative time",
  wallTime: "Wall time (UTC)",
};
const MODE_LABELS = { ridges: "Ridges", percentiles: "Percentiles" };
const FLAG_LABELS = [
  ["isLogScale", "Log scale"],
  ["ignoresOutliers", "Ignore outliers"],
  ["showsPreempted", "Preempted points"],
] as const;
const MAX_SMOOTHING = 0.999;

export const useChartOptions = () => useViewState("logs.options", DEFAULT_OPTIONS);
const useStepText = () => useViewState("logs.step", "");

/** Accepts digits with separators, such as "12,000", and exponents, such as "1e6". */
function parseStep(text: string): bigint | undefined {
  const digits = text.replace(/[\s,_]/g, "");
  if (/^-?\d+$/.test(digits)) return BigInt(digits);
  return digits !== "" && Number.isSafeInteger(Number(digits)) ? BigInt(Number(digits)) : undefined;
}

export function useTypedStep(): bigint | undefined {
  const [text] = useStepText();
  return useMemo(() => parseStep(text), [text]);
}

export function StepInput() {
  const [text, setText] = useStepText();
  const isInvalid = text.trim() !== "" && parseStep(text) === undefined;
  return (
    <label>
      Values at step
      <input
        type="text"
        inputMode="numeric"
        class="step-input"
        placeholder="last"
        aria-invalid={isInvalid}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      {isInvalid && <span class="badge warning">not an integer</span>}
    </label>
  );
}

export function ChartSettings({ kind }: { kind: "scalar" | "histogram" }) {
  const [options, setOptions] = useChartOptions();
  const update = (changes: Partial<ChartOptions>) => setOptions({ ...options, ...changes });
  function onSmoothingInput({ currentTarget }: { currentTarget: HTMLInputElement }) {
    const weight = currentTarget.valueAsNumber || 0;
    update({ smoothing: Math.max(0, Math.min(weight, MAX_SMOOTHING)) });
  }
  const smoothingProps = { min: 0, max: MAX_SMOOTHING, value: options.smoothing };
  return (
    <div class="toolbar">
      <Select
        label={kind === "scalar" ? "X axis" : "Time axis"}
        options={X_UNIT_LABELS}
        value={options.xUnit}
        onChange={(xUnit) => update({ xUnit })}
      />
      {kind === "histogram" ? (
        <Select
          label="Style"
          options={MODE_LABELS}
          value={options.mode}
          onChange={(mode) => update({ mode })}
        />
      ) : (
        <>
          <span class="smoothing">
            <label>
              Smoothing
              <input type="range" step={0.01} {...smoothingProps} onInput={onSmoothingInput} />
            </label>
            <input
              type="number"
              aria-label="Weight of the moving average"
              step="any"
              {...smoothingProps}
              onChange={onSmoothingInput}
            />
          </span>
          {FLAG_LABELS.map(([flag, label]) => (
            <label key={flag}>
              <input
                type="checkbox"
                checked={options[flag]}
                onChange={() => update({ [flag]: !options[flag] })}
              />
              {label}
            </label>
          ))}
        </>
      )}
    </div>
  );
}
