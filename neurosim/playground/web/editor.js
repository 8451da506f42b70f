// A chosen weight or bias is shown live, and can be edited, cut or frozen.
import { button, offer, tag, write } from "../../pictures/web/dom.js";

/** Sums of tenths leave crumbs such as 2.8e-17, which are shown as 0.
 * @param {number} value @param {number} digits */
export const rounded = (value, digits) => Number(Number(value.toFixed(12)).toPrecision(digits));

export class Editor {
  /** @param {Send} send @param {() => void} redraw */
  constructor(send, redraw) {
    this.send = send;
    this.redraw = redraw;
    /** @type {Scene | undefined} */
    this.scene = undefined;
    this.picker = tag("select", { "aria-label": "Weight or bias" });
    this.picker.onchange = () => this.choose(this.picker.value);
    this.number = tag("input", { type: "number", step: "any", "aria-label": "Its value" });
    this.slider = tag("input", {
      type: "range",
      min: -4,
      max: 4,
      step: 0.05,
      "aria-label": "Slide its value",
    });
    this.number.onchange = () => this.number.value && this.edit("set", this.number.value);
    this.slider.oninput = () => this.edit("set", this.slider.value);
    this.freeze = button("Freeze", () =>
      this.edit(this.freeze.textContent === "Thaw" ? "thaw" : "freeze"),
    );
    this.cut = button("Cut", () => this.edit("cut"));
    this.tools = tag("span", { class: "row" }, this.slider, this.freeze, this.cut);
    this.joiner = tag("select", { "aria-label": "Add a dendrite" });
    this.joiner.onchange = () => this.join(this.joiner.value);
    this.hint = tag("span", { class: "small" }, "Click a dendrite, or drag between neurons.");
    this.element = tag(
      "div",
      { class: "editor row" },
      this.picker,
      this.tools,
      this.hint,
      this.joiner,
    );
  }

  /** @param {string} id such as x1-h1, or a neuron's, for its bias */
  choose(id) {
    this.picker.value = !id || id.includes("-") ? id : `bias-${id}`;
    if (this.picker.selectedIndex < 0) this.picker.value = "";
    this.redraw();
  }

  /** @param {string} verb @param {string[]} value */
  edit(verb, ...value) {
    return this.send({
      do: "edit",
      edit: [verb, ...this.picker.value.split("-"), ...value].join(":"),
    });
  }

  /** @param {string} link */
  async join(link) {
    if (!link) return;
    await this.send({ do: "edit", edit: `add:${link.replace("-", ":")}:0.5` });
    this.choose(link);
  }

  /** @param {Scene} scene */
  setUp(scene) {
    this.scene = scene;
    const chosen = this.picker.value;
    const names = scene.parameters.map(([id, name]) => [id, name]);
    offer(this.picker, [["", "Edit a weight…"], ...names]);
    this.picker.value = names.some(([id]) => id === chosen) ? chosen : "";
    const { neurons, links } = scene.diagram;
    const present = new Set(links.map((link) => link.id));
    const pairs = neurons.flatMap((source) =>
      neurons
        .filter((target) => target.layer > source.layer)
        .map((target) => [
          `${source.id}-${target.id}`,
          `${source.label || source.id} → ${target.label || target.id}`,
        ]),
    );
    offer(this.joiner, [["", "Add a dendrite…"], ...pairs.filter(([id]) => !present.has(id))]);
  }

  /** @param {Frame} frame */
  draw({ weights }) {
    const index = this.picker.selectedIndex - 1;
    this.tools.hidden = this.number.hidden = index < 0;
    this.hint.hidden = index >= 0;
    if (index < 0 || !this.scene) return;
    for (const input of [this.number, this.slider]) {
      const isInUse = input === document.activeElement && input.dataset.link === this.picker.value;
      if (!isInUse) input.value = String(rounded(weights[index], 4));
      input.dataset.link = this.picker.value;
    }
    write(this.freeze, this.scene.parameters[index][2] ? "Thaw" : "Freeze");
    this.cut.hidden = this.picker.value.startsWith("bias");
  }
}
