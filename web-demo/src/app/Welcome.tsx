import { openFiles, openSample } from "../state/input.ts";
import { preloadSample } from "../state/workers.ts";
import { FileButton } from "../ui/FileButton.tsx";
import { preloadView } from "./frame.ts";
import type { StartActions } from "./Header.tsx";
import { SAMPLES } from "./samples.ts";
import "./welcome.css";

const JOBS = [
  ["Plot training runs", "Drop a log directory to overlay its runs, and rank them by any metric."],
  [
    "Explore a dataset",
    "Drop its shards for distributions, records and images, or to export them.",
  ],
  ["Inspect a model", "Drop a SavedModel or a checkpoint for its signatures and weights."],
  ["Compare any two", "Drop two tensors, checkpoints, configs or datasets to see what differs."],
  ["Write a config", "Drop one or start a new one, with completion and fixes for its errors."],
  ["Decode bytes", "Drop a .pb file, or paste hex, base64 or a byte literal from a program."],
];

export function Welcome({ onPaste, onNewConfig }: StartActions) {
  return (
    <div class="welcome">
      <h1>Drop any TensorFlow file or directory</h1>
      <p class="lead">It opens here, in your browser, and nothing is uploaded.</p>
      <div class="drop-zone">
        <dl class="jobs">
          {JOBS.map(([title, instruction]) => (
            <div key={title}>
              <dt>{title}</dt>
              <dd class="muted">{instruction}</dd>
            </div>
          ))}
        </dl>
        <div class="actions">
          <FileButton mode="files" onPick={openFiles} class="primary">
            Choose files
          </FileButton>
          <FileButton mode="directory" onPick={openFiles} class="primary">
            Choose a directory
          </FileButton>
          <button onClick={onPaste}>Paste text or bytes</button>
          <button onClick={onNewConfig}>Start a new config</button>
        </div>
      </div>
      <h2>Or try a sample</h2>
      <ul class="samples">
        {SAMPLES.map(({ name, title, detail, view }) => {
          const preloadSampleAndView = () => {
            preloadView(view);
            preloadSample(name);
          };
          return (
            <li key={name}>
              <button
                onPointerEnter={preloadSampleAndView}
                onFocus={preloadSampleAndView}
                onClick={() => openSample(name)}
              >
                <strong>{title}</strong> <span class="muted">{detail}</span>
              </button>
            </li>
          );
        })}
      </ul>
    </div>
  );
}
