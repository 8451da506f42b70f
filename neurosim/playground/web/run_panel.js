// Play, the speed, and how the network learns.
import { button, tag, write } from "../../pictures/web/dom.js";
import { Fields } from "./fields.js";

const RATES = ["0.001", "0.003", "0.01", "0.03", "0.1", "0.3", "1", "3", "10"];
const PENALTIES = ["0", "0.0001", "0.001", "0.003", "0.01", "0.03", "0.1"];
const SPEED_WORDS = ["a pulse at a time", "a row at a time", "an epoch at a time", "full speed"];

export class RunPanel {
  /** @param {Menus} menus @param {Send} send */
  constructor(menus, send) {
    const fields = (this.fields = new Fields(send));
    this.speeds = menus.speeds;
    this.seed = 0;
    this.play = button(
      "Play",
      () => send({ do: this.play.textContent === "Play" ? "play" : "pause" }),
      { class: "main" },
    );
    this.speed = tag("input", {
      type: "range",
      max: menus.speeds.length - 1,
      "aria-label": "Speed",
    });
    this.speed.oninput = () => fields.set({ speed: menus.speeds[this.speed.valueAsNumber] });
    this.speedWords = tag("b");
    this.status = tag("p", { role: "status", class: "status" });
    const playing = tag(
      "div",
      { class: "row playing" },
      this.play,
      button("One epoch", () => send({ do: "epoch" })),
      button("Rewind", () => send({ do: "rewind" })),
      button("Open this step", () => send({ do: "step" })),
      tag("label", { class: "field speed" }, this.speedWords, this.speed),
      this.status,
    );
    this.settings = tag(
      "div",
      { class: "row settings" },
      fields.choice("Learning rate", "rate", RATES),
      fields.choice("Optimizer", "optimizer", menus.optimizers),
      fields.choice("Batch", "batch", ["1", "2", "4", "10", "30", "100", "1000"]),
      fields.choice("L1", "l1", PENALTIES),
      fields.choice("L2", "l2", PENALTIES),
      button("New start", () => fields.set({ seed: String(this.seed + 1) }), {
        title: "Other random weights and points",
      }),
    );
    this.element = tag("section", { class: "run card row" }, playing, this.settings);
  }

  /** @param {Scene} scene */
  setUp({ setup }) {
    this.fields.show(setup);
    this.seed = Number(setup.seed);
    this.speed.valueAsNumber = this.speeds.indexOf(setup.speed);
    this.speed.ariaValueText = SPEED_WORDS[this.speed.valueAsNumber];
    write(this.speedWords, this.speed.ariaValueText);
  }

  /** @param {Frame} frame */
  draw({ isPlaying, epoch }) {
    write(this.play, isPlaying ? "Pause" : "Play");
    this.status.ariaLive = isPlaying ? "off" : "polite";
    write(this.status, `epoch ${epoch}`);
  }
}
