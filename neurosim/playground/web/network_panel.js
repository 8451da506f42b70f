// The live network: a map in each neuron, and dendrites to point at, click and drag.
import { Diagram } from "../../pictures/web/diagram.js";
import { dress, tag, write } from "../../pictures/web/dom.js";
import { Editor } from "./editor.js";
import { layerControls } from "./layers.js";
import { Painter } from "./painting.js";

const FEW_WEIGHTS = 9; // Up to so many all show their numbers.

export class NetworkPanel {
  /** @param {Menus} menus @param {Send} send @param {(neuron: string) => void} enlarge */
  constructor(menus, send, enlarge) {
    this.menus = menus;
    this.send = send;
    this.enlarge = enlarge;
    this.painter = new Painter(menus.colours);
    this.editor = new Editor(send, () => this.frame && this.draw(this.frame));
    /** @type {Frame | undefined} */
    this.frame = undefined;
    /** @type {Scene["parameters"]} */
    this.parameters = [];
    /** @type {Map<string, HTMLCanvasElement>} */
    this.maps = new Map();
    this.diagram = new Diagram({ box: [0, 0, 1, 1], radius: 0, neurons: [], links: [], gaps: [] });
    this.pointedAt = "";
    this.pressedOn = "";
    this.depth = tag("div");
    this.columns = tag("div", { class: "columns" });
    this.stage = tag("div", {
      class: "stage",
      pointermove: (event) => this.point(this.diagram.pick(event) ?? ""),
      pointerleave: () => this.point(""),
      pointerdown: (event) => (this.pressedOn = this.diagram.pick(event) ?? ""),
      pointerup: (event) => this.release(this.diagram.pick(event) ?? ""),
    });
    new ResizeObserver(() => this.placeMaps()).observe(this.stage);
    this.working = [tag("p", { class: "small" }), tag("p")];
    this.sums = tag("div", { class: "sums" }, ...this.working);
    const title = tag("div", { class: "row" }, tag("h2", {}, "Network"), this.depth);
    this.element = tag(
      "section",
      { class: "network card" },
      title,
      this.columns,
      this.stage,
      this.sums,
      this.editor.element,
    );
  }

  /** @param {string} id */
  point(id) {
    if (id === this.pointedAt) return;
    this.pointedAt = id;
    for (const [neuron, canvas] of this.maps) canvas.classList.toggle("grown", neuron === id);
    this.enlarge(this.maps.has(id) ? id : "");
    if (this.frame) this.draw(this.frame);
  }

  /** A press and a release on two neurons joins them. @param {string} id */
  release(id) {
    const ends = this.diagram.data.neurons.filter((neuron) =>
      [this.pressedOn, id].includes(neuron.id),
    );
    const link = ends.map((neuron) => neuron.id).join("-");
    if (ends.length < 2) this.editor.choose(id);
    else if (this.parameters.some(([known]) => known === link)) this.editor.choose(link);
    else this.editor.join(link);
  }

  /** @param {Scene} scene */
  setUp(scene) {
    const { depth, columns } = layerControls(scene, this.menus, this.send);
    this.depth.replaceChildren(depth);
    this.columns.replaceChildren(...columns);
    this.columns.classList.toggle("crowded", columns.length > 5);
    this.parameters = scene.parameters;
    this.editor.setUp(scene);
    this.diagram = new Diagram(scene.diagram);
    this.maps = new Map(scene.diagram.neurons.map(({ id }) => [id, tag("canvas")]));
    this.stage.replaceChildren(...this.maps.values(), this.diagram.element);
    this.placeMaps();
  }

  /** The maps are canvases, which lie under the diagram's hollow circles. */
  placeMaps() {
    const {
      box: [left, top, width, height],
      radius,
      neurons,
    } = this.diagram.data;
    const { clientWidth, clientHeight } = this.stage;
    const scale = Math.min(clientWidth / width, clientHeight / height) || 1;
    const type = parseFloat(getComputedStyle(this.stage).fontSize);
    this.stage.style.setProperty("--type", `${Math.max(13, (0.85 * type) / scale)}px`);
    for (const { id, x, y } of neurons) {
      const across = clientWidth / 2 + scale * (x - radius - left - width / 2);
      const down = clientHeight / 2 + scale * (y - radius - top - height / 2);
      dress(/** @type {Element} */ (this.maps.get(id)), {
        style: `left:${across}px;top:${down}px;width:${2 * scale * radius}px`,
      });
    }
  }

  /** @param {Frame} frame */
  draw(frame) {
    this.frame = frame;
    const { moment } = frame;
    for (const [id, canvas] of this.maps) this.painter.map(canvas, frame.maps[id], frame.steps);
    const chosen = [this.editor.picker.value, this.pointedAt].filter(Boolean);
    this.diagram.stroke(frame.strokes);
    this.diagram.light(moment?.lit ?? chosen.map((id) => id.replace("bias-", "")), moment?.phase);
    this.diagram.label({ ...this.numbers(frame.weights, chosen), ...moment?.writes });
    this.editor.draw(frame);
    this.sums.hidden = !moment;
    write(this.working[0], moment?.heading ?? "");
    write(this.working[1], moment?.equation.filter(Boolean).join(" = ") ?? "");
  }

  /** @param {number[]} weights @param {string[]} chosen */
  numbers(weights, chosen) {
    /** @type {Writes} */
    const writes = {};
    this.parameters.forEach(([id, , isFrozen], index) => {
      const isBias = id.startsWith("bias");
      const isShown =
        weights.length <= FEW_WEIGHTS ||
        chosen.some((each) => id === each || id === `bias-${each}`);
      const number = String(Number(weights[index].toPrecision(3))).replace("-", "−");
      const text = `${isFrozen ? "❄" : ""}${isShown ? `${isBias ? "bias " : ""}${number}` : ""}`;
      if (text) writes[isBias ? id : `weight-${id}`] = [text, ""];
    });
    return writes;
  }
}
