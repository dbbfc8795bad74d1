import { TruncatedName } from "./TruncatedName.tsx";

export const TWO_LINE_ROW_HEIGHT = 44;

/** Splits a name after the last numbered segment that is too far from its end to survive truncation. */
const NUMBERED_PREFIX = /^(.*\d[/.])(.{20,})$/;

/** Layers differ only in their number, so the parts before and after it are truncated separately. */
function LayerName({ name }: { name: string }) {
  const parts = NUMBERED_PREFIX.exec(name);
  if (!parts) return <TruncatedName name={name} />;
  return (
    <span class="layer-name">
      <TruncatedName name={parts[1]} title={name} />
      <TruncatedName name={parts[2]} title={name} />
    </span>
  );
}

/** A variable's name, with its key on a second line if the two differ. */
export function VariableName({
  name,
  storedName,
}: {
  name: string;
  storedName?: string | undefined;
}) {
  return (
    <>
      <LayerName name={name} />
      {storedName !== undefined && (
        <div class="muted">
          <LayerName name={storedName} />
        </div>
      )}
    </>
  );
}
