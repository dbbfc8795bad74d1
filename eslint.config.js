import { readdirSync } from "node:fs";
import js from "@eslint/js";
import { createNodeResolver, importX } from "eslint-plugin-import-x";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import ts from "typescript-eslint";

/** The directories of js/src, lowest first. Each may import only from those before it. */
const LAYERS =
  `vendor base platform wasm schema marshal wire syntax text json message convert generated registry
  literals io proto-source tensor diff model records detect edit dataset summary interchange
  tables reshard weights serving profile checkpoint files logs lint`.split(/\s+/);

const unlisted = readdirSync(new URL("js/src", import.meta.url), { withFileTypes: true }).find(
  (entry) => entry.isDirectory() && !LAYERS.includes(entry.name),
);
if (unlisted) throw new Error(`Add js/src/${unlisted.name} to LAYERS in eslint.config.js.`);

/**
 * @param {string[]} files
 * @param {string} regex matches the specifiers that `files` must not import
 * @param {string} message
 * @returns {import("eslint").Linter.Config}
 */
function restrictImports(files, regex, message) {
  return {
    files,
    rules: { "no-restricted-imports": ["error", { patterns: [{ regex, message }] }] },
  };
}

export default defineConfig(
  // The two scripts in cmake/glue are halves of one function, and parse only together.
  globalIgnores(["build", "**/dist", "js/src/constants.ts", "js/src/generated", "cmake/glue/*.js"]),
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "smart"], "prefer-const": "error" } },
  {
    files: ["**/*.ts", "**/*.tsx", "scripts/**/*.js", "*.config.js"],
    ignores: ["tests/**"],
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { "import-x": importX },
    settings: {
      "import-x/extensions": [".js", ".ts", ".tsx"],
      "import-x/resolver-next": [createNodeResolver({ extensionAlias: { ".js": [".ts", ".js"] } })],
    },
    rules: {
      // tsc reports these, and knows each file's globals.
      "no-undef": "off",
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "import-x/no-cycle": ["error", { ignoreExternal: true }],
    },
  },
  {
    // JSX event handlers are arrow functions whose results are ignored.
    files: ["web-demo/src/**/*.tsx"],
    rules: {
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
    },
  },
  LAYERS.map((layer, index) =>
    restrictImports(
      [`js/src/${layer}/**`],
      `^(tensorproto$|(\\.\\./)+(${["index\\.js", ...LAYERS.slice(index + 1)].join("|")})(/|$))`,
      `js/src/${layer} may import only from the layers before it in eslint.config.js.`,
    ),
  ),
  restrictImports(
    ["js/cli/**", "web-demo/src/**"],
    "^(\\.\\./)+(js/)?src/",
    'The command line and the page use only the public package, "tensorproto".',
  ),
  {
    files: ["tests/**/*.{js,cjs}"],
    // Tests also pass functions to a browser.
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector:
            "ExpressionStatement > CallExpression[callee.object.name=fc][callee.property.name=assert]",
          message: "Await fc.assert, so that a counterexample fails its own test.",
        },
      ],
    },
  },
);
