// A challenge's task, goal and hint, and the form in which a teacher makes one.
import { button, offer, tag, write } from "../../pictures/web/dom.js";
import { Fields } from "./fields.js";

export class ChallengePanel {
  /** @param {Menus} menus @param {Send} send */
  constructor(menus, send) {
    this.titles = menus.challenges;
    const fields = new Fields(send);
    /** @param {number} number */
    const open = (number) => send({ do: "challenge", number });
    this.picker = tag("select", { "aria-label": "Challenges" });
    offer(this.picker, [
      ["", "Challenges…"],
      ...this.titles.map((title, index) => [String(index), `${index + 1}. ${title}`]),
    ]);
    const leave = () => fields.set({ title: "", task: "", goal: "", hint: "" });
    this.picker.onchange = () => (this.picker.value ? open(Number(this.picker.value)) : leave());
    this.title = tag("h2");
    this.task = tag("p");
    this.hint = tag("p");
    this.hints = tag("details", {}, tag("summary", {}, "Hint"), this.hint);
    this.goal = tag("div", { class: "goal", "aria-live": "polite" });
    this.shownGoal = "";
    this.next = button("Next challenge", () => open(Number(this.picker.value) + 1), {
      class: "main",
    });
    const words = tag("div", {}, this.title, this.task, this.hints);
    this.element = tag(
      "section",
      { class: "challenge card" },
      words,
      this.goal,
      this.next,
      button("×", leave, { "aria-label": "Leave the challenge" }),
    );
  }

  /** @param {Scene} scene */
  setUp({ setup: { title, task, goal, hint } }) {
    this.element.hidden = !(title || task || goal);
    this.picker.selectedIndex = this.titles.indexOf(title) + 1;
    if (hint !== this.hint.textContent) this.hints.open = false;
    this.hints.hidden = !hint;
    write(this.title, title || "Challenge");
    write(this.task, task);
    write(this.hint, hint);
  }

  /** @param {Frame} frame */
  draw({ goal }) {
    const isDone = goal.length > 0 && goal.every(([, isMet]) => isMet);
    const hasNext = this.picker.value && this.picker.selectedIndex < this.titles.length;
    this.element.classList.toggle("done", isDone);
    this.next.hidden = !(isDone && hasNext);
    if (String(goal) === this.shownGoal) return;
    this.shownGoal = String(goal);
    const lines = goal.map(([words, isMet]) =>
      tag("p", { class: isMet ? "met" : "" }, `${isMet ? "✓" : "○"} ${words}`),
    );
    this.goal.replaceChildren(
      goal.length ? tag("b", {}, isDone ? "Goal reached!" : "Goal") : "",
      ...lines,
    );
  }
}

export class SharePanel {
  /** @param {Menus} menus @param {Send} send @param {string} page the address that a link starts with */
  constructor(menus, send, page) {
    const fields = (this.fields = new Fields(send));
    this.page = page;
    this.link = tag("input", { readonly: true });
    this.link.onfocus = () => this.link.select();
    const measures = Object.entries(menus.measures).map(([name, words]) =>
      name === words ? name : `${name} for ${words}`,
    );
    this.element = tag(
      "div",
      { class: "stack" },
      tag(
        "p",
        {},
        "The link holds the whole set-up, for the page that “neurosim playground” writes. To make it a challenge, add a task and a goal.",
      ),
      fields.text("Title", "title"),
      fields.text("Task", "task", "textarea"),
      fields.text("Goal, such as accuracy>=95,neurons<=6", "goal"),
      tag("p", { class: "small" }, `A goal can use ${measures.join(", ")}.`),
      fields.text("Hint", "hint"),
      tag("label", { class: "field" }, "Link", this.link),
      button("Copy the link", () => this.copy(), { class: "main" }),
    );
  }

  /** A field that was just left may still be on its way to Python, so wait for it. */
  async copy() {
    await this.fields.set({});
    this.link.select();
    await navigator.clipboard?.writeText(this.link.value);
  }

  /** @param {Scene} scene */
  setUp({ setup, address }) {
    this.fields.show(setup);
    this.link.value = `${this.page}#${address}`;
  }
}
