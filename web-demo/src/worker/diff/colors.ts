// The colors of the heat map that are not on its scale. The worker draws them, and the page explains them.
export const TOLERATED_COLOR = "rgba(128, 134, 145, 0.4)";
export const INFINITE_COLOR = "#00a89d";
