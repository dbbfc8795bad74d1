import { useEffect, useMemo, useState } from "preact/hooks";

/** A PNG or JPEG from a file. */
export function BlobImage({ blob, label }: { blob: Blob; label: string }) {
  const url = useMemo(() => URL.createObjectURL(blob), [blob]);
  const [invalidUrl, setInvalidUrl] = useState<string>();
  useEffect(
    () => () => {
      URL.revokeObjectURL(url);
    },
    [url],
  );
  if (invalidUrl === url) return <span class="muted">A corrupt image</span>;
  return (
    <img
      class="blob-image"
      src={url}
      alt={label}
      decoding="async"
      onError={() => setInvalidUrl(url)}
    />
  );
}
