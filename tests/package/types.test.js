import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe } from "tensorproto/descriptions";
import ts from "typescript";
import { expect, test } from "vitest";

const directory = fileURLToPath(new URL("consumer/", import.meta.url));
const settings = JSON.parse(readFileSync(`${directory}tsconfig.json`, "utf8"));
const { fileNames, options } = ts.parseJsonConfigFileContent(settings, ts.sys, directory);
const program = ts.createProgram(fileNames, { ...options, skipDefaultLibCheck: true });

test("a strict program compiles against the published types, without Node's", () => {
  const host = ts.createCompilerHost(options);
  expect(ts.formatDiagnostics(ts.getPreEmitDiagnostics(program), host)).toBe("");
});

test("an editor shows what a field means", () => {
  const checker = program.getTypeChecker();
  const [{ moduleSpecifier }] = program.getSourceFile(fileNames[0]).statements;
  const library = checker.getSymbolAtLocation(moduleSpecifier);
  const type = checker.getDeclaredTypeOfSymbol(
    checker.tryGetMemberInModuleExports("GPUOptions", library),
  );
  const comment = type.getProperty("allowGrowth").getDocumentationComment(checker);
  expect(ts.displayPartsToString(comment)).toBe(describe("tensorflow.GPUOptions", "allow_growth"));
});
