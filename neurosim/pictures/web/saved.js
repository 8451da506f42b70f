// A step player or a film as a page of its own, or in a frame in a notebook.
import { dataBlock, followTheme } from "./dom.js";
import { filmPlayer } from "./film.js";
import { StepPlayer } from "./step_player.js";

const saved = dataBlock("data");
const player = saved.images ? filmPlayer(saved) : new StepPlayer(saved);
document.querySelector("main")?.append(player.element);
player.transport.listen(document);

const holder = /** @type {HTMLElement | null} */ (window.frameElement);
if (holder) {
  document.body.classList.add("framed");
  followTheme(document.documentElement, parent.document.body);
  new ResizeObserver(() => {
    holder.style.height = `${document.body.offsetHeight + 2}px`;
  }).observe(document.body);
  // A frame keeps its keys, so hand back those that run a cell.
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.shiftKey || event.ctrlKey)) return;
    event.preventDefault();
    const cell = /** @type {HTMLElement} */ (holder.closest(".jp-Cell") ?? holder);
    cell.focus();
    cell.dispatchEvent(new KeyboardEvent("keydown", event));
  });
}
