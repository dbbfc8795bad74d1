// Shares a config in the URL fragment, which browsers do not send to the server.
import { createFileSource } from "../worker/source.ts";
import type { SessionRequest } from "./session.ts";

export function createConfigLink(type: string, text: string): string {
  const url = new URL(location.href);
  url.hash = new URLSearchParams({ type, text }).toString();
  return url.href;
}

export function parseLink(): SessionRequest | undefined {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const [type, text] = [fragment.get("type"), fragment.get("text")];
  if (type === null || text === null) return undefined;
  const source = createFileSource(new File([text], "Shared config"));
  return { source, options: { type }, view: "Editor", linkFragment: location.hash };
}
