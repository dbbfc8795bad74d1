import { createHash } from "node:crypto";
import { defineConfig, type Plugin } from "vite";

const SERVICE_WORKER = "offline.js";

/** Builds src/offline.ts, and prepends the list of files that it caches. */
function createServiceWorkerPlugin(): Plugin {
  return {
    name: "service-worker",
    apply: "build",
    enforce: "post",
    buildStart() {
      this.emitFile({ type: "chunk", id: "/src/offline.ts", fileName: SERVICE_WORKER });
    },
    generateBundle(_, bundle) {
      const assets = Object.keys(bundle).filter((name) => name.startsWith("assets/"));
      const files = ["./", "index.html", "icon.svg", ...assets.sort()];
      const version = createHash("sha256").update(files.join()).digest("hex").slice(0, 12);
      const worker = bundle[SERVICE_WORKER];
      if (worker.type !== "chunk") throw new Error("The service worker was not built.");
      worker.code = `const BUILD = ${JSON.stringify({ version, files })};\n${worker.code}`;
    },
  };
}

/**
 * The package embeds a second, small module for bundles that only convert messages. The page always
 * needs the full module, which has all of its functions, so this omits the small one: 100 kB gzipped.
 */
function createSingleModulePlugin(): Plugin {
  const declarations = /^var small = .*, (full = .*);$/m;
  return {
    name: "single-module",
    transform: {
      filter: { id: /\/dist\/index\.browser\.js$/ },
      handler(code, id) {
        if (!declarations.test(code))
          throw new Error(`${id} has no match for ${declarations.source}.`);
        return code.replace(declarations, "var $1, small = full;");
      },
    },
  };
}

export default defineConfig({
  base: "./",
  plugins: [createServiceWorkerPlugin()],
  build: {
    modulePreload: { polyfill: false },
    license: { fileName: "licenses-page.md" },
    // TanStack Table has "use client" directives, which only React's server components read.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
  worker: { format: "es", plugins: () => [createSingleModulePlugin()] },
});
