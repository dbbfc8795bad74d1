// An <audio> element would need a media-src in the Content-Security-Policy. Web Audio needs none.
import { useLayoutEffect, useState } from "preact/hooks";
import { formatQuantity, formatRounded } from "../../ui/format.ts";
import { useRemote } from "../../ui/use-remote.ts";

const SAMPLE_RATE = 48_000;
const PROGRESS_INTERVAL_MS = 100;

async function decodeClip(blob: Blob): Promise<AudioBuffer> {
  return new OfflineAudioContext(1, 1, SAMPLE_RATE).decodeAudioData(await blob.arrayBuffer());
}

export function AudioClip({ blob, label }: { blob: Blob; label: string }) {
  const { value: buffer, error } = useRemote(() => decodeClip(blob), [blob]);
  const [playingBuffer, setPlayingBuffer] = useState<AudioBuffer>();
  const [elapsedSeconds, setElapsedSeconds] = useState(0);
  const isPlaying = buffer !== undefined && playingBuffer === buffer;

  useLayoutEffect(() => {
    if (!isPlaying) return;
    const context = new AudioContext();
    const source = new AudioBufferSourceNode(context, { buffer });
    source.onended = () => setPlayingBuffer(undefined);
    source.connect(context.destination);
    source.start();
    const timer = setInterval(() => setElapsedSeconds(context.currentTime), PROGRESS_INTERVAL_MS);
    return () => {
      clearInterval(timer);
      setElapsedSeconds(0);
      source.onended = null;
      void context.close();
    };
  }, [isPlaying]);

  if (error) return <p class="muted">This browser cannot decode the clip.</p>;
  const action = isPlaying ? "Stop" : "Play";
  return (
    <div class="audio-clip">
      <button
        aria-label={`${action} ${label}`}
        disabled={!buffer}
        onClick={() => setPlayingBuffer(isPlaying ? undefined : buffer)}
      >
        {action}
      </button>
      <progress aria-label={`Position in ${label}`} max={buffer?.duration} value={elapsedSeconds} />
      <span class="muted">
        {buffer &&
          `${formatRounded(buffer.duration, 3)} s, ${formatQuantity(buffer.numberOfChannels, "channel")}`}
      </span>
    </div>
  );
}
