// Locators for the page's controls, by role and accessible name.
export const getButton = (page, name) => page.getByRole("button", { name, exact: true });
export const getTab = (page, name) => page.getByRole("tab", { name, exact: true }).last();
export const getTypeButton = (page) => page.getByTitle("Choose another type");
export const getHeading = (page) => page.getByRole("heading", { level: 1 });
export const getSampleButton = (page, title) =>
  page.getByRole("button", { name: new RegExp(`^${title} `) });
export const getTensorRow = (page, name) =>
  page
    .getByRole("row")
    .filter({ has: page.getByRole("gridcell").first().getByText(name, { exact: true }) });
