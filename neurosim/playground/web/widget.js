// The playground in a notebook: the kernel runs the controller, and anywidget carries the messages.
import { followTheme, tag } from "../../pictures/web/dom.js";
import { App } from "./app.js";

/**
 * @typedef {object} WidgetModel
 * @property {(content: object) => void} send
 * @property {(event: string, listener: (content: any) => void) => void} on
 */

/** @param {WidgetModel} model */
function connect(model) {
  /** @type {Map<number, (reply: {frame: string, error?: string}) => void>} */
  const pending = new Map();
  /** @param {string} command @returns {Promise<string>} */
  const ask = (command) =>
    new Promise((resolve, reject) => {
      const number = Math.random(); // Another tab may be asking the same kernel.
      pending.set(number, ({ frame, error }) =>
        error === undefined ? resolve(frame) : reject(new Error(error)),
      );
      model.send({ command, number });
    });
  const root = tag("div", { class: "in-notebook" }, "Run this cell to open the playground.");
  const app = new App(root, ask, "playground.html");
  model.on("msg:custom", (reply) => {
    if (!("answers" in reply)) app.clock.receive(JSON.parse(reply.frame));
    pending.get(reply.answers)?.(reply);
    pending.delete(reply.answers);
  });
  // Plain keys are the playground's. Shift+Enter and its like stay the notebook's.
  root.addEventListener("keydown", (event) => {
    root.toggleAttribute(
      "data-lm-suppress-shortcuts",
      !(event.shiftKey || event.ctrlKey || event.metaKey),
    );
  });
  followTheme(root, document.body);
  return app;
}

/**
 * JupyterLab reopens a widget's view as an error. So Python puts a picture in the view's place,
 * to be saved, and the live playground moves in over that picture. It stops when that is gone.
 * @param {App} app @param {WidgetModel} model
 */
function settle(app, model) {
  const observer = new MutationObserver(() => {
    const place = document.querySelector(".neurosim-placeholder");
    if (!place || place.contains(app.root)) return;
    place.replaceChildren(app.root);
    observer.disconnect();
  });
  observer.observe(document.body, { childList: true, subtree: true });
  model.send({});
}

export default () => {
  /** @type {App | undefined} */
  let app;
  return {
    /** @param {{model: WidgetModel}} widget its listeners outlive any view */
    initialize({ model }) {
      const made = (app = connect(model));
      made.root.addEventListener(
        "setup",
        () => made.root.closest(".jp-OutputArea") && settle(made, model),
        { once: true },
      );
    },
    /** @param {{el: HTMLElement}} view */
    render({ el }) {
      if (!app) return;
      el.append(app.root);
      app.send({ do: "hello" });
    },
  };
};
