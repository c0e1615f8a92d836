// Figures, times and explanations that several of the lead's panels show.

export const HOLDING_OUT =
  "Held-out documents score models and do not train them. Once one has been read to its end, " +
  "your own documents take the place of the dev set that came with the workspace. " +
  "You can undo this at any time.";

export const figure = (value, digits = 1) =>
  value === null || value === undefined
    ? "–"
    : value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });

export const percent = (share) => (share === null ? "–" : `${Math.round(100 * share)}%`);

export const when = (seconds) =>
  seconds
    ? new Date(1000 * seconds).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })
    : "–";
