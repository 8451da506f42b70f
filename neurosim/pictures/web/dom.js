// Make elements. Words only ever go in as text, so nothing in a file or a link becomes markup.

/** @typedef {Record<string, string | number | boolean | ((event: any) => unknown)>} Attributes */
/** @typedef {Node | string} Child */

/**
 * @template {Element} Made
 * @param {Made} element @param {Attributes} attributes
 */
export function dress(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value === false) element.removeAttribute(name);
    else if (element.getAttribute(name) !== String(value))
      element.setAttribute(name, String(value));
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} name @param {Attributes} attributes @param {Child[]} children
 */
export function tag(name, attributes = {}, ...children) {
  const element = dress(document.createElement(name), attributes);
  element.append(...children);
  return element;
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} name @param {Attributes} attributes @param {Child[]} children
 */
export function shape(name, attributes = {}, ...children) {
  const element = dress(document.createElementNS("http://www.w3.org/2000/svg", name), attributes);
  element.append(...children);
  return element;
}

/** @param {string} words @param {() => unknown} click @param {Attributes} attributes */
export function button(words, click, attributes = {}) {
  return tag("button", { type: "button", click, ...attributes }, words);
}

/**
 * Leave equal text alone, so that a selection survives and a screen reader stays quiet.
 * @param {Element} element @param {string} text
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {HTMLSelectElement} select @param {(string | string[])[]} options each, or [value, words] */
export function offer(select, options) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  select.replaceChildren(...pairs.map(([value, words]) => tag("option", { value }, words)));
  return select;
}

/** @param {string} id of a block of JSON in the page */
export function dataBlock(id) {
  return JSON.parse(document.getElementById(id)?.textContent ?? "null");
}

/**
 * Follow a notebook's light or dark theme.
 * @param {HTMLElement} element @param {HTMLElement} notebook its body
 */
export function followTheme(element, notebook) {
  const match = () => {
    const isLight = notebook.dataset.jpThemeLight;
    if (isLight) element.style.colorScheme = isLight === "true" ? "light" : "dark";
  };
  const observer = new MutationObserver(match);
  observer.observe(notebook, { attributes: true });
  match();
  return observer;
}
