import { compileSchema } from "tensorproto";
import { describe, test } from "vitest";
import {
  dropNextFile,
  getButton,
  getFixturePath,
  getHeading,
  getTab,
  getTypeButton,
  openPageWithFiles,
  pollText,
  writeTemporaryFile,
} from "../support/browser.js";
import { dropFiles } from "../support/site.js";

const writeProtoFiles = () => [
  writeTemporaryFile(
    "pet.proto",
    'import "zoo/size.proto"; message Pet { optional Size girth = 1; }',
  ),
  writeTemporaryFile("size.proto", "message Size { optional int32 inches = 1; }"),
];
const writePet = () => writeTemporaryFile("rex.pbtxt", "girth { inches: 4 }");

describe("dropped .proto files", () => {
  test("apply to a file that is dropped with them", async () => {
    const page = await openPageWithFiles(writePet(), ...writeProtoFiles());
    await pollText(getTypeButton(page)).toBe("Pet");
  });

  test("may be a descriptor set with any name", async () => {
    const set = writeTemporaryFile("zoo.pb", await compileSchema(writeProtoFiles()));
    const page = await openPageWithFiles(set, writePet());
    await pollText(getHeading(page)).toBe("rex.pbtxt");
    await pollText(getTypeButton(page)).toBe("Pet");
  });

  test("apply to the open file, and report their errors", async () => {
    const page = await openPageWithFiles(writePet());
    await pollText(page.getByRole("alert")).toContain("unknown schema");
    await dropFiles(page, writeProtoFiles()[0]);
    await pollText(page.getByRole("alert")).toMatch(/pet.proto: line 1.*"zoo\/size.proto"/);
    await dropFiles(page, ...writeProtoFiles());
    await pollText(getTypeButton(page)).toBe("Pet");
  });

  test("start an empty message, and are remembered until they are forgotten", async () => {
    const page = await openPageWithFiles(...writeProtoFiles());
    await pollText(getTypeButton(page)).toBe("Pet");
    await dropNextFile(page, writePet());
    await pollText(page.getByRole("tree")).toMatch(/girth.*inches.*4/);

    await page.reload();
    const schemaBar = page.getByRole("group", { name: "Remembered schema" });
    await pollText(schemaBar).toContain("pet.proto, size.proto");
    await dropNextFile(page, writePet());
    await pollText(getTypeButton(page)).toBe("Pet");
    await dropNextFile(page, getFixturePath("session-config.pb"));
    await getTab(page, "Message").click();
    await pollText(page.getByRole("tree")).toContain("allow_growth true");

    await getButton(page, "Forget it").click();
    await schemaBar.waitFor({ state: "detached" });
    await page.reload();
    await dropNextFile(page, writePet());
    await pollText(page.getByRole("alert")).toContain("unknown schema");
  });
});
