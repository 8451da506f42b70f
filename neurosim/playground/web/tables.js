// The truth table, the confusion matrix and the scores.
import { tag } from "../../pictures/web/dom.js";

/** @param {string[]} names */
const headerRow = (names) =>
  tag("tr", {}, ...names.map((name) => (name ? tag("th", { scope: "col" }, name) : tag("td"))));

/** @param {NonNullable<Frame["truth"]>} truth @param {string[]} inputs */
export function truthRows(truth, inputs) {
  const rows = truth.map(([cells, isRight]) =>
    tag(
      "tr",
      { class: isRight ? "right" : "wrong" },
      ...[...cells, isRight ? "✓" : "✗"].map((cell) => tag("td", {}, cell)),
    ),
  );
  return [headerRow([...inputs, "wanted", "answer", ""]), ...rows];
}

/** @param {number[][]} counts @param {string[]} classes */
export function confusionRows(counts, classes) {
  const rows = counts.map((row, wanted) => {
    const cells = row.map((count, given) =>
      tag("td", { class: count ? (given === wanted ? "right" : "wrong") : "" }, String(count)),
    );
    return tag("tr", {}, tag("th", { scope: "row" }, classes[wanted]), ...cells);
  });
  return [headerRow(["is ↓ called →", ...classes]), ...rows];
}

/** @param {Frame["scores"]} scores */
export function scoreRows(scores) {
  const hasAccuracy = "accuracy" in scores;
  const kinds = [
    ["", "Training"],
    ["held_", "Held out"],
  ].filter(([prefix]) => `${prefix}loss` in scores);
  const rows = kinds.map(([prefix, name]) => {
    const loss = scores[`${prefix}loss`];
    const cells = [loss < 1000 ? loss.toFixed(3) : loss.toExponential(1)];
    if (hasAccuracy) cells.push(`${scores[`${prefix}accuracy`].toFixed(1)}%`);
    return tag(
      "tr",
      {},
      tag("th", { scope: "row", class: `${prefix}line` }, name),
      ...cells.map((cell) => tag("td", {}, cell)),
    );
  });
  return [headerRow(["", "loss", ...(hasAccuracy ? ["right"] : [])]), ...rows];
}

/** Fill a table only when its data has changed. */
export class LiveTable {
  /** @param {string} name */
  constructor(name) {
    this.element = tag("table", { class: name, "aria-label": name });
    this.shown = "";
  }

  /** @template Data @param {Data | undefined} data @param {(data: Data) => Element[]} rowsOf */
  show(data, rowsOf) {
    const text = JSON.stringify(data ?? null);
    this.element.hidden = !data;
    if (data && text !== this.shown) this.element.replaceChildren(...rowsOf(data));
    this.shown = text;
  }
}
