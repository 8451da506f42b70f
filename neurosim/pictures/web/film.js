// A film of training. Each later image holds only the pixels that differ from the first.
import { tag, write } from "./dom.js";
import { Transport } from "./transport.js";

/** @param {{images: string[], captions: string[], seconds: number}} data */
export function filmPlayer({ images, captions, seconds }) {
  const [under, over] = [tag("img", { src: images[0], alt: "" }), tag("img")];
  const caption = tag("p", { id: "heading" });
  /** @param {number} index */
  const draw = (index) => {
    over.src = images[index];
    over.alt = captions[index];
    write(caption, captions[index]);
  };
  const transport = new Transport(images.length, draw, seconds);
  transport.show(0);
  const screen = tag("div", { class: "screen" }, under, over);
  return { transport, element: tag("div", { class: "film" }, transport.element, screen, caption) };
}
