/** Names and values in two columns. A property whose value is `undefined` is omitted. */
export function PropertyList({ properties }: { properties: Record<string, string | undefined> }) {
  return (
    <dl class="properties">
      {Object.entries(properties).map(
        ([name, value]) =>
          value !== undefined && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
