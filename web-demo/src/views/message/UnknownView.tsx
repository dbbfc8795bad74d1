import type { Session } from "../../state/session.ts";
import "./message.css";
import { TextLines } from "./TextLines.tsx";

/** Displays a file without a schema: binary by field number, and text as an untyped tree. */
export function UnknownView({ session: { worker, source } }: { session: Session }) {
  return (
    <TextLines fetchLines={(start, end) => worker.api.getLinesWithoutSchema(source, start, end)} />
  );
}
