import { useState } from "preact/hooks";
import { isFileDocument } from "../state/document.ts";
import { changeReadOptions, type Session } from "../state/session.ts";
import { ViewScope } from "../ui/use-view-state.ts";
import { DocumentViews } from "./DocumentViews.tsx";
import { FileBar } from "./FileBar.tsx";
import { useVerification, VerificationBadge, VerificationNotice } from "./FileStatus.tsx";
import { MissingFilesNotice } from "./MissingFilesNotice.tsx";
import { OpenError } from "./OpenError.tsx";
import { TypeDialog } from "./TypeDialog.tsx";

/** The open file's views, or the error from opening it. */
export function Workspace({ session }: { session: Session }) {
  const { document, error, view } = session;
  const [isTypeDialogOpen, setTypeDialogOpen] = useState(false);
  const fileDocument = isFileDocument(document) ? document : undefined;
  const verification = useVerification(document);
  return (
    <ViewScope name="session" visit={session.visit}>
      <FileBar
        session={session}
        status={verification && <VerificationBadge {...verification} />}
        onChooseType={() => setTypeDialogOpen(true)}
      />
      {verification?.result && <VerificationNotice {...verification.result} />}
      {fileDocument && <MissingFilesNotice document={fileDocument} />}
      {document && <DocumentViews document={document} initialView={view} />}
      {error && <OpenError session={session} error={error} />}
      {isTypeDialogOpen && (
        <TypeDialog
          initialSchema={session.options?.schema}
          onSelect={changeReadOptions}
          onClose={() => setTypeDialogOpen(false)}
        />
      )}
    </ViewScope>
  );
}
