// Controls that each stand for one key of the set-up.
import { offer, tag } from "../../pictures/web/dom.js";

/** @param {string} text such as "8,8" */
export const items = (text) => (text ? text.split(",") : []);

export class Fields {
  /** @param {Send} send */
  constructor(send) {
    this.send = send;
    /** @type {((setup: Record<string, string>) => void)[]} */
    this.updates = [];
  }

  /** @param {Record<string, string>} values */
  set(values) {
    return this.send({ do: "set", values });
  }

  /** @param {Record<string, string>} setup */
  show(setup) {
    for (const update of this.updates) update(setup);
  }

  /** A link may hold a value that is not on offer, and then it is added.
   * @param {string} words @param {string} key @param {(string | string[])[]} options */
  choice(words, key, options) {
    const select = offer(
      tag("select", { name: key, change: () => this.set({ [key]: select.value }) }),
      options,
    );
    this.updates.push((setup) => {
      select.value = setup[key];
      if (select.selectedIndex < 0) select.add(new Option(setup[key], setup[key], true, true));
    });
    return tag("label", { class: "field" }, words, select);
  }

  /** @param {string} words @param {string} key @param {number} max a share, shown in percent */
  slider(words, key, max) {
    const input = tag("input", { type: "range", name: key, max, step: 0.01, "aria-label": words });
    const shown = tag("b");
    const showShare = () => shown.replaceChildren(`${Math.round(100 * input.valueAsNumber)}%`);
    input.oninput = showShare;
    input.onchange = () => this.set({ [key]: input.value });
    this.updates.push((setup) => {
      input.max = String(Math.max(max, Number(setup[key])));
      input.value = setup[key];
      showShare();
    });
    return tag("label", { class: "field" }, tag("span", {}, `${words} `, shown), input);
  }

  /** @param {string} words @param {string} key @param {"input" | "textarea"} kind */
  text(words, key, kind = "input") {
    const input = tag(kind, { name: key, maxlength: 1000 });
    input.onchange = () => this.set({ [key]: input.value });
    this.updates.push((setup) => {
      if (input !== document.activeElement) input.value = setup[key];
    });
    return tag("label", { class: "field" }, words, input);
  }
}
