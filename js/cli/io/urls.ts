// URL operands. Their credentials and query may be secret, so no command ever sees them.

const urlsByName = new Map<string, URL>();

/** Replaces an http(s) URL by a name that is safe to print, from which `findUrl` recovers it. */
export function redactUrl(argument: string): string {
  if (!/^https?:\/\//i.test(argument)) return argument;
  const url = URL.parse(argument);
  if (!url) return `${argument.split("//")[0]}//…`;
  let name = url.origin + url.pathname;
  // Two URLs may differ only in their query.
  if ((urlsByName.get(name) ?? url).href !== url.href) name += `#${urlsByName.size + 1}`;
  urlsByName.set(name, url);
  return name;
}

export function findUrl(name: string): URL | undefined {
  return urlsByName.get(name);
}
