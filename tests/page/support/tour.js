// Opens every view in turn, and calls `inspectView` on each.
import { getButton, getSampleButton, getTab, getTypeButton } from "./controls.js";

export async function visitEveryView(page, inspectView) {
  const inspectWhenVisible = async (name, locator) => {
    await locator.first().waitFor();
    await inspectView(name);
  };
  const openSample = async (title) => {
    await getButton(page, "tensorproto").click();
    await getSampleButton(page, title).click();
  };

  await inspectWhenVisible("welcome", getSampleButton(page, "Tensor"));
  await getButton(page, "Paste").click();
  await inspectWhenVisible("paste", page.getByRole("dialog"));
  await page.keyboard.press("Escape");

  await getButton(page, "New config").click();
  await inspectWhenVisible("new config", page.getByText("Serving: models"));
  await page.keyboard.press("Escape");

  await openSample("Tensor");
  await inspectWhenVisible("heat map", page.getByRole("img", { name: "Color bar" }));
  await getTab(page, "Grid").click();
  await inspectWhenVisible("grid", page.getByRole("cell", { name: /\d/ }));
  await getButton(page, "Download").click();
  await inspectWhenVisible("downloads", page.getByText("NumPy array"));
  await page.keyboard.press("Escape");
  await openSample("Image tensor");
  await inspectWhenVisible("image", page.getByRole("img", { name: "Image of" }));
  await getTypeButton(page).click();
  await inspectWhenVisible("types", getButton(page, "tensorflow.GraphDef"));
  await getButton(page, "tensorflow.GraphDef").click();
  await inspectWhenVisible("open error", page.getByRole("alert"));

  await openSample("Session config");
  await inspectWhenVisible("editor", page.getByText("[]byte{"));
  await getTab(page, "Message").click();
  await page.getByRole("treeitem", { name: /^allow_growth/ }).click();
  await inspectWhenVisible("tree", page.locator("mark"));
  await getTab(page, "JSON").click();
  await inspectWhenVisible("json", page.getByText("allowGrowth"));
  await getTab(page, "Hex").click();
  await inspectWhenVisible("hex", page.locator("mark"));

  await openSample("Serving request");
  await page.getByRole("row", { name: /prompt/ }).click();
  await inspectWhenVisible("strings", page.getByText("Describe the picture."));
  await openSample("Model");
  await inspectWhenVisible("model", page.getByText("serving_default"));
  await getButton(page, "Sample request for embed").click();
  await inspectWhenVisible("sample request", page.getByText('"inputs"'));
  await page.keyboard.press("Escape");
  await openSample("Dataset");
  await inspectWhenVisible("record table", page.getByRole("img", { name: "image/encoded" }));
  await getTab(page, "Features").click();
  await inspectWhenVisible("features", page.getByText("in all 60 records"));
  await getTab(page, "Gallery").click();
  await inspectWhenVisible("gallery", page.locator(".box"));
  await page.locator(".tile").first().click();
  await inspectWhenVisible("enlarged image", page.getByRole("dialog").locator(".box"));
  await page.keyboard.press("Escape");
  await getTab(page, "Records").click();
  await inspectWhenVisible("records", page.getByRole("img", { name: "image/encoded" }));
  await openSample("Training log");
  await inspectWhenVisible("scalars", page.locator(".point-table [role=gridcell]"));
  await getTab(page, "Histograms").click();
  await inspectWhenVisible("histograms", page.locator(".histogram-cards canvas"));
  await getTab(page, "Images").click();
  await inspectWhenVisible("logged images", page.locator(".logged-image img"));
  await page.getByRole("button", { name: /^Other files/ }).click();
  await inspectWhenVisible("other files", page.getByLabel("Filter files"));
  await page.keyboard.press("Escape");
  await openSample("Two files");
  await inspectWhenVisible("differences", page.getByRole("cell"));
  await openSample("Two sets of weights");
  await inspectWhenVisible("tensors that differ", page.getByText("dense/kernel"));
  await page.getByText("dense/kernel").click();
  await inspectWhenVisible("elements that differ", page.getByRole("gridcell", { name: /^\[/ }));
  await getTab(page, "Heat map").click();
  await inspectWhenVisible(
    "differences as a heat map",
    page.getByRole("img", { name: "Color bar" }),
  );
}
