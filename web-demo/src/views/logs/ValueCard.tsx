import { BlobImage } from "../../ui/BlobImage.tsx";
import { ErrorNotice } from "../../ui/ErrorNotice.tsx";
import { Histogram } from "../../ui/Histogram.tsx";
import { useRemote } from "../../ui/use-remote.ts";
import { useViewState } from "../../ui/use-view-state.ts";
import type { TagOverview } from "../../worker/logs/api.ts";
import type { Range } from "../../worker/logs/chart.ts";
import type { ValueContent } from "../../worker/logs/logged-values.ts";
import { AudioClip } from "./AudioClip.tsx";
import { formatStep, formatWallTime } from "./format.ts";
import { Plot } from "./Plot.tsx";
import type { RunSelection } from "./run-selection.ts";
import { RunName } from "./RunName.tsx";
import { useChartOptions, useTypedStep } from "./Settings.tsx";

interface Props {
  runs: RunSelection;
  tag: TagOverview;
  runIndex: number;
}

/** A position of the slider. It holds until another step is typed. */
interface SliderState {
  readonly index: number;
  readonly typedStep: bigint | undefined;
}

/** The values of one tag and run that are not scalars, with a slider that selects one. */
export function ValueCard(props: Props) {
  const { runs, tag, runIndex } = props;
  const step = useTypedStep();
  const sliderKey = `logs.slider.${tag.index}.${runIndex}`;
  const [slider, setSlider] = useViewState<SliderState | undefined>(sliderKey, undefined);
  const index = slider?.typedStep === step ? slider?.index : undefined;
  const { value, error } = useRemote(
    () => runs.api.getValue({ tagIndex: tag.index, runIndex }, { index, step }),
    [index, step],
  );
  const lastIndex = tag.pointCounts[tag.runIndexes.indexOf(runIndex)] - 1;
  const stepText = value && `Step ${formatStep(value.step)}`;
  const label = `${tag.name} of ${runs.overview.runs[runIndex].name}`;
  return (
    <>
      <p class="mono muted">
        <RunName runs={runs} runIndex={runIndex} />
      </p>
      {tag.kind === "histogram" && <HistogramPlot {...props} label={`${label} over time`} />}
      <div class="step-slider">
        <input
          type="range"
          aria-label={`Step of ${label}`}
          aria-valuetext={stepText}
          min={0}
          max={lastIndex}
          disabled={lastIndex === 0}
          value={index ?? value?.index ?? lastIndex}
          onInput={(event) =>
            setSlider({ index: event.currentTarget.valueAsNumber, typedStep: step })
          }
        />
        <output class="mono">{stepText}</output>
        {value?.preempted && <span class="badge warning">preempted</span>}
        <span class="muted align-end">{value && formatWallTime(value.wallTime)}</span>
      </div>
      {error && <ErrorNotice error={error} />}
      {value && <Content content={value.content} label={label} getColor={runs.getColor} />}
      {value?.isTruncated && (
        <p class="muted">This is the start. The ZIP download has all of it.</p>
      )}
    </>
  );
}

function HistogramPlot({ runs, tag, runIndex, label }: Props & { label: string }) {
  const [{ mode, xUnit }] = useChartOptions();
  const zoomKey = `logs.zoom.${tag.index}.${runIndex}.${mode}.${xUnit}`;
  const [zoom, setZoom] = useViewState<Range | undefined>(zoomKey, undefined);
  const { value: chart, error } = useRemote(
    () => runs.api.getHistogramChart({ tagIndex: tag.index, runIndex }, { mode, xUnit }, zoom),
    [mode, xUnit, zoom, runs.getColor(runIndex)],
  );
  if (error) return <ErrorNotice error={error} />;
  return <Plot label={label} chart={chart} getColor={runs.getColor} onZoom={setZoom} />;
}

interface ContentProps extends Pick<RunSelection, "getColor"> {
  content: ValueContent;
  label: string;
}

function Content({ content, label, getColor }: ContentProps) {
  switch (content.kind) {
    case "histogram":
      return <Histogram buckets={content.buckets} />;
    case "prCurve":
      return (
        <figure>
          <Plot label={`${label}: precision by recall`} chart={content.chart} getColor={getColor} />
          <figcaption class="mono muted">Precision (y) by recall (x)</figcaption>
        </figure>
      );
    case "text":
      return (
        <div class="logged-text" role="group" aria-label={label} tabIndex={0}>
          <table class="mono">
            <tbody>
              {content.rows.map((cells, row) => (
                <tr key={row}>
                  {cells.map((text, column) => (
                    <td key={column}>{text}</td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      );
    default: {
      const Item = content.kind === "image" ? BlobImage : AudioClip;
      return (
        <div class={`logged-${content.kind}`}>
          {content.blobs.map((blob, i) => (
            <Item
              key={i}
              blob={blob}
              label={content.blobs.length > 1 ? `${label}, ${i + 1}` : label}
            />
          ))}
        </div>
      );
    }
  }
}
