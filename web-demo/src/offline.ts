// The service worker, which caches the page's files for offline use.
/// <reference lib="webworker" />

/** vite.config.ts prepends this constant to the built script. */
declare const BUILD: { version: string; files: string[] };

const scope = self as unknown as ServiceWorkerGlobalScope;
// Other pages of the same origin may have caches too.
const prefix = `${scope.registration.scope} `;
const cacheName = prefix + BUILD.version;

async function deleteOldCaches(): Promise<void> {
  const oldNames = (await caches.keys()).filter(
    (name) => name.startsWith(prefix) && name !== cacheName,
  );
  await Promise.all(oldNames.map((name) => caches.delete(name)));
}

/** Assets have hashed names and are cache-first. Navigations are network-first, to get a new build. */
async function getResponse(request: Request): Promise<Response> {
  const cached = await caches.match(request, { ignoreSearch: true, ignoreVary: true });
  if (!cached) return fetch(request);
  return request.mode === "navigate" ? fetch(request).catch(() => cached) : cached;
}

scope.addEventListener("install", (event) => {
  // An asset's name has the hash of its content, so a copy in the HTTP cache is always current.
  const requests = BUILD.files.map(
    (file) => new Request(file, { cache: file.startsWith("assets/") ? "force-cache" : "no-cache" }),
  );
  event.waitUntil(caches.open(cacheName).then((cache) => cache.addAll(requests)));
});

scope.addEventListener("activate", (event) => {
  event.waitUntil(Promise.all([deleteOldCaches(), scope.clients.claim()]));
});

scope.addEventListener("fetch", (event) => {
  event.respondWith(getResponse(event.request));
});

export {};
