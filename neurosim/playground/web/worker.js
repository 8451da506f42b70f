// Start Pyodide from the files that the page holds, and pass commands to the controller.

const START = `
from neurosim.playground.controller import Controller
from neurosim.playground.setup import Setup
Controller(Setup()).handle
`;
const fetchData = fetch.bind(self);

/** Undo _packed in page.py. @param {string} packed */
async function unpack(packed) {
  const zipped = await fetchData(`data:;base64,${packed}`);
  const bytes = new Uint8Array(
    await new Response(zipped.body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer(),
  );
  let end = bytes.indexOf(10) + 1;
  /** @type {[name: string, size: number][]} */
  const listing = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  return new Map(listing.map(([name, size]) => [name, bytes.subarray(end, (end += size))]));
}

/** @type {Record<string, (packed: string) => void>} */
const arrivals = {};
/** @param {string} id */
const filesOf = (id) => new Promise((resolve) => (arrivals[id] = resolve)).then(unpack);

async function startPython() {
  const [engine, packages] = [filesOf("engine"), filesOf("packages")];
  const files = await engine;
  /** @param {string} name */
  const text = (name) => new TextDecoder().decode(files.get(name));
  /** @param {string} name */
  const load = (name) => import(`data:text/javascript,${encodeURIComponent(text(name))}`);
  // Pyodide asks for its other files by name, and gets them from here.
  self.fetch = async (address) =>
    new Response(files.get(String(address).split("/").at(-1) ?? ""), {
      headers: { "content-type": "application/wasm" },
    });
  const [{ loadPyodide }, core] = await Promise.all([load("pyodide.mjs"), load("pyodide.asm.mjs")]);
  const python = await loadPyodide({
    indexURL: "https://pyodide.invalid/",
    createPyodideModule: core.default,
    lockFileContents: text("pyodide-lock.json"),
  });
  const folder = python.runPython("import site; site.getsitepackages()[0]");
  for (const [name, content] of await packages) {
    python.FS.mkdirTree(`${folder}/${name}`.replace(/\/[^/]*$/, ""));
    python.FS.writeFile(`${folder}/${name}`, content, { canOwn: true });
  }
  return python.runPython(START);
}

const controller = startPython();
self.onmessage = async ({ data }) => {
  if (typeof data !== "string") return arrivals[data.id](data.packed);
  try {
    postMessage({ frame: (await controller)(data) });
  } catch (error) {
    console.error(error);
    postMessage({ error: String(error).trim().split("\n").at(-1) });
  }
};
