// The buttons, slider and keys that move through the lines of a trace or the frames of a film.
import { button, offer, tag, write } from "./dom.js";

export class Transport {
  /**
   * @param {number} count
   * @param {(index: number) => void} draw
   * @param {number} seconds for each, while it plays
   * @param {Record<string, string[]>} groups for each larger stride, the group that each belongs to
   */
  constructor(count, draw, seconds, groups = {}) {
    this.last = count - 1;
    this.draw = draw;
    this.seconds = seconds;
    this.groups = groups;
    this.now = 0;
    this.timer = 0;
    this.play = button("Play", () => this.toggle(), { id: "play", class: "main", title: "Space" });
    this.stride = offer(tag("select", { id: "stride" }), ["line", ...Object.keys(groups)]);
    this.slider = tag("input", {
      id: "slider",
      type: "range",
      max: this.last,
      "aria-label": "Position",
    });
    this.slider.oninput = () => this.jump(this.slider.valueAsNumber);
    this.position = tag("span", { id: "position" });
    this.element = tag(
      "div",
      { class: "transport" },
      button("Start", () => this.jump(0), { id: "first", title: "Home" }),
      button("Back", () => this.jump(this.neighbour(-1)), { id: "back", title: "←" }),
      this.play,
      button("Next", () => this.jump(this.neighbour(1)), { id: "next", title: "→" }),
      tag("label", { hidden: this.stride.length < 2 }, "by ", this.stride),
      this.slider,
      this.position,
    );
  }

  /** @param {number} index */
  show(index) {
    this.now = Math.max(0, Math.min(this.last, index));
    this.slider.valueAsNumber = this.now;
    write(this.position, `${this.now + 1} / ${this.last + 1}`);
    this.draw(this.now);
  }

  /** @param {number} index */
  jump(index) {
    this.pause();
    this.show(index);
  }

  /** The first line of the next neuron or phase, or of the last. @param {number} direction */
  neighbour(direction, stride = this.stride.value) {
    const group = this.groups[stride];
    let index = this.now + direction;
    while (group && index > 0 && index < this.last && group[index] === group[index - 1])
      index += direction;
    return index;
  }

  pause() {
    clearInterval(this.timer);
    this.timer = 0;
    write(this.play, "Play");
  }

  toggle() {
    if (this.timer) return this.pause();
    if (this.now === this.last) this.show(0);
    write(this.play, "Pause");
    const advance = () => (this.now < this.last ? this.show(this.neighbour(1)) : this.pause());
    this.timer = setInterval(advance, 1000 * this.seconds);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const hasModifier = event.altKey || event.ctrlKey || event.metaKey;
    if (hasModifier || event.target instanceof HTMLSelectElement) return;
    const index = {
      Home: 0,
      End: this.last,
      ArrowLeft: this.neighbour(-1),
      ArrowRight: this.neighbour(1),
      ArrowUp: this.neighbour(-1, "neuron"),
      ArrowDown: this.neighbour(1, "neuron"),
      PageUp: this.neighbour(-1, "phase"),
      PageDown: this.neighbour(1, "phase"),
    }[event.key];
    if (index !== undefined) this.jump(index);
    else if (event.key === " ") this.toggle();
    else return;
    event.preventDefault();
  }

  /** @param {HTMLElement | Document} area whose keys are the player's */
  listen(area) {
    area.onkeydown = (event) => this.press(event);
    // Firefox would otherwise also click the last button when Space comes up.
    area.onkeyup = (event) => {
      if (event.key === " ") event.preventDefault();
    };
  }
}
