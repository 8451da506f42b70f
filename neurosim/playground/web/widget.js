// The playground in a notebook: the kernel runs the controller, and anywidget carries the messages.
import { followTheme, tag } from "../../pictures/web/dom.js";
import { App } from "./app.js";

/**
 * @typedef {object} WidgetModel
 * @property {(name: string) => string} get
 * @property {(content: object) => void} send
 * @property {(event: string, listener: (content: any) => void) => void} on
 */

/** @param {HTMLElement} element @returns {Promise<void>} */
function whenInPage(element) {
  return new Promise((resolve) => {
    if (element.isConnected) return resolve();
    const observer = new ResizeObserver(() => {
      if (!element.isConnected) return;
      observer.disconnect();
      resolve();
    });
    observer.observe(element);
  });
}

/** A playground whose output was cleared asks for nothing, so it leaves the kernel in peace.
 * @param {HTMLElement} root @param {WidgetModel} model */
function connect(root, model) {
  /** @type {Map<number, (reply: {frame: string, error?: string}) => void>} */
  const pending = new Map();
  /** @param {string} command @returns {Promise<string>} */
  const ask = (command) =>
    new Promise((resolve, reject) => {
      const number = Math.random(); // Another tab may be asking the same kernel.
      pending.set(number, ({ frame, error }) =>
        error === undefined ? resolve(frame) : reject(new Error(error)),
      );
      whenInPage(root).then(() => model.send({ command, number }));
    });
  const app = new App(root, ask, "playground.html");
  model.on("msg:custom", (reply) => {
    if (!("answers" in reply)) app.clock.receive(JSON.parse(reply.frame));
    pending.get(reply.answers)?.(reply);
    pending.delete(reply.answers);
  });
  return app;
}

/** Plain keys are the playground's. Shift+Enter and its like stay the notebook's.
 * @param {HTMLElement} root */
function shareKeys(root) {
  /** @param {KeyboardEvent} event */
  const decide = ({ target, key, shiftKey, altKey, ctrlKey, metaKey }) => {
    const isNotebooks = ctrlKey || metaKey || (key === "Enter" && (shiftKey || altKey));
    if (target instanceof Element && root.contains(target))
      target.toggleAttribute("data-lm-suppress-shortcuts", !isNotebooks);
  };
  window.addEventListener("keydown", decide, { capture: true }); // before JupyterLab hears it
}

/** Move the playground over a picture, and uncover the one that it leaves.
 * @param {HTMLElement} root @param {Element} [place] */
function move(root, place) {
  const hadFocus = /** @type {HTMLElement | null} */ (root.querySelector(":focus"));
  root.previousElementSibling?.removeAttribute("hidden");
  root.remove();
  place?.firstElementChild?.setAttribute("hidden", "");
  place?.append(root);
  hadFocus?.focus({ preventScroll: true });
}

/**
 * JupyterLab reopens a widget's view as an error. So Python puts a picture in the view's place,
 * to be saved, and the live playground moves in over that picture.
 * @param {HTMLElement} root @param {WidgetModel} model
 */
function settle(root, model) {
  const outputs = root.closest(".jp-Notebook .jp-OutputArea");
  if (!outputs) return undefined;
  const observer = new MutationObserver(() => {
    const place = [...outputs.getElementsByClassName(model.get("placeholder"))].at(-1);
    if (!place || outputs.contains(root)) return;
    observer.disconnect();
    move(root, place);
  });
  observer.observe(outputs, { childList: true, subtree: true });
  model.send({ settle: true });
  return observer;
}

export default () => {
  const root = tag("div", { class: "in-notebook" }, "Run this cell to open the playground.");
  /** @type {App | undefined} */
  let app;
  /** @type {WidgetModel} A view's own model falls silent when the view is gone. */
  let lastingModel;
  /** @type {MutationObserver | undefined} */
  let settling;
  return {
    /** @param {{model: WidgetModel}} widget */
    initialize({ model }) {
      [app, lastingModel] = [connect(root, model), model];
      shareKeys(root);
      followTheme(root, document.body);
      model.on("comm_live_update", () => move(root)); // The kernel has been restarted.
    },
    /** Shown twice, it lives where it was shown last. @param {{el: HTMLElement}} view */
    render({ el }) {
      settling?.disconnect();
      move(root, el);
      app?.send({ do: "hello" });
      whenInPage(root).then(() => {
        if (el.contains(root)) settling = settle(root, lastingModel);
      });
    },
  };
};
