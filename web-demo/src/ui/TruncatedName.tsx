/** A name on one line. Long names differ at their ends, so the start is truncated. */
export function TruncatedName({ name, title = name }: { name: string; title?: string }) {
  return (
    <span class="truncate truncated-name" title={title}>
      <bdi>{name}</bdi>
    </span>
  );
}
