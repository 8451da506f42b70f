// Hand a file to Python, and one from Python to the user.
import { button, tag } from "../../pictures/web/dom.js";

const MOST_BYTES = 5_000_003; // Just past Python's limit, so that it refuses the rest unread.

/** @param {File | undefined} file @param {Send} send */
export function upload(file, send) {
  if (!file) return;
  const reader = new FileReader();
  reader.onload = () =>
    send({ do: "file", name: file.name, content: String(reader.result).split("base64,")[1] ?? "" });
  reader.readAsDataURL(file.slice(0, MOST_BYTES));
}

/** @param {string} words @param {string} accept the file endings @param {Send} send */
export function fileButton(words, accept, send) {
  const input = tag("input", { type: "file", accept, hidden: true });
  input.onchange = () => {
    upload(input.files?.[0], send);
    input.value = "";
  };
  return [button(words, () => input.click()), input];
}

/** @param {string} name @param {string} text */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  tag("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
