// The loss curves. A slider lies over them, to drag back to an earlier epoch.
import { dress, shape, tag, write } from "../../pictures/web/dom.js";
import { LiveTable, scoreRows } from "./tables.js";

export class CurvePanel {
  /** @param {Send} send */
  constructor(send) {
    const kinds = ["old line", "old held_line", "line", "held_line"];
    this.lines = kinds.map((kind) => shape("polyline", { class: kind }));
    this.slider = tag("input", { type: "range", "aria-label": "Go back to an epoch" });
    this.slider.oninput = () =>
      send({ do: "go", epoch: Math.min(this.slider.valueAsNumber, this.reached) });
    this.reached = 0;
    this.highest = tag("span", { class: "highest small" });
    this.caption = tag("p", { class: "small" });
    this.scores = new LiveTable("scores");
    const lines = shape(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" },
      ...this.lines,
    );
    const chart = tag("div", { class: "chart" }, lines, this.highest, this.slider);
    this.element = tag(
      "section",
      { class: "curves card" },
      tag("div", {}, chart, this.caption),
      this.scores.element,
    );
  }

  setUp() {}

  /** @param {Frame} frame */
  draw({ curve, oldCurve, epoch, scores }) {
    this.reached = curve[0]?.at(-1) ?? 0;
    const last = Math.max(this.reached, oldCurve[0]?.at(-1) ?? 0, 1);
    const top = Math.max(...curve.slice(1).flat(), ...oldCurve.slice(1).flat(), 1e-9);
    [oldCurve, curve].forEach(([epochs, ...losses], age) => {
      for (const kind of [0, 1]) {
        const points = (losses[kind] ?? []).map(
          (loss, index) =>
            `${((100 * epochs[index]) / last).toFixed(1)},${(100 - (97 * loss) / top).toFixed(1)}`,
        );
        dress(this.lines[2 * age + kind], { points: points.join(" ") });
      }
    });
    dress(this.slider, { max: last, disabled: !this.reached });
    if (!this.slider.matches(":active")) this.slider.valueAsNumber = epoch;
    write(
      this.highest,
      this.reached || oldCurve.length ? `loss ${Number(top.toPrecision(2))}` : "",
    );
    write(this.caption, this.reached ? "Drag to go back in time." : "Press Play to draw the loss.");
    this.scores.show(scores, scoreRows);
  }
}
