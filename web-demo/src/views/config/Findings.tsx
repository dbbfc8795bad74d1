import type { Finding } from "tensorproto";

interface Props {
  findings: readonly Finding[];
  /** True while the findings are those of an earlier text. */
  isStale: boolean;
  onSelect: (finding: Finding) => void;
  onApply: (finding: Finding) => void;
}

/** What parses but will not work, each with its location and its fix. */
export function Findings({ findings, isStale, onSelect, onApply }: Props) {
  return (
    <ul class="findings" aria-label="Warnings" tabIndex={0}>
      {findings.map((finding, i) => (
        <li key={i}>
          <button class="link" onClick={() => onSelect(finding)}>
            Line {finding.line ?? 1}
          </button>
          <div>
            <p>{finding.reason}</p>
            <p class="muted">Fix: {finding.fix}</p>
          </div>
          {finding.edits && (
            <button disabled={isStale} onClick={() => onApply(finding)}>
              Apply fix
            </button>
          )}
        </li>
      ))}
    </ul>
  );
}
