// Plays the story off the page's thread. It posts {progress} while it loads, then {reply} for the
// opening and for each line of the protocol that it is sent, or {stopped} if it cannot go on.

import createPyodideModule from "./pyodide.asm.js";
import { loadPyodide } from "./pyodide.js";

const address = (name) => new URL(name, import.meta.url).href;

async function request(name) {
  // Files keep their names from one pack to the next, so a kept copy is checked before it is used.
  const response = await fetch(address(name), { cache: "no-cache" });
  if (!response.ok) throw new Error(`The host answered ${response.status} for ${address(name)}.`);
  return response;
}

/** Starts each download, and returns a promise of its bytes by name. */
function download(sizes) {
  const total = Object.values(sizes).reduce((a, b) => a + b);
  let [loaded, told] = [0, 0];
  const count = (chunk, stream) => {
    stream.enqueue(chunk);
    loaded += chunk.length;
    const percent = Math.min(Math.floor((100 * loaded) / total), 100);
    if (percent > told) postMessage({ progress: (told = percent) / 100 });
  };
  const bytes = async (name) => {
    const body = (await request(name)).body.pipeThrough(new TransformStream({ transform: count }));
    return new Uint8Array(await new Response(body).arrayBuffer());
  };
  return Object.fromEntries(Object.keys(sizes).map((name) => [name, bytes(name)]));
}

async function loadPython(files, lockFileContents) {
  const [wasm, library] = await Promise.all([files["pyodide.asm.wasm"], files["python.zip"]]);
  // Pyodide would fetch these two itself, and wait for ever if that failed or had the wrong type.
  const given = new Map([
    [address("pyodide.asm.wasm"), new Response(wasm, { headers: { "Content-Type": "application/wasm" } })],
    [address("python.zip"), new Response(library)],
  ]);
  const ordinary = self.fetch;
  self.fetch = async (url, options) => given.get(String(url)) ?? ordinary(url, options);
  const stdLibURL = address("python.zip");
  const python = await loadPyodide({ indexURL: address("."), stdLibURL, lockFileContents, createPyodideModule });
  python.runPython("import gc, sys; gc.disable(); sys.path.insert(0, '/code')");
  python.unpackArchive(await files["code.zip"], "zip", { extractDir: "/code" });
  return [python.FS, python.pyimport("offbook.pack.web.player")];
}

async function loadEncoder(files) {
  const { loadNetwork } = await import("./encoder.js");
  return loadNetwork(await files["ort-wasm-simd-threaded.wasm"], await files["encoder.onnx"]);
}

async function start() {
  const { sizes, pyodide } = await (await request("contents.json")).json();
  const files = download(sizes);
  const hasEncoder = "encoder.onnx" in files;
  const [[disk, player], network] = await Promise.all([
    loadPython(files, pyodide),
    hasEncoder && loadEncoder(files),
    ...Object.values(files),
  ]);
  disk.writeFile("/story", await files["story.offbook"]);
  if (hasEncoder) disk.writeFile("/tokenizer", await files["tokenizer.json"]);
  const connection = player.connect("/story", hasEncoder ? "/tokenizer" : "", network);
  disk.unlink("/story");
  postMessage({ reply: connection.get(0) });
  return connection.get(1);
}

const stop = (error) => postMessage({ stopped: String(error?.message ?? error) });
const started = start();
started.catch(stop);
onmessage = ({ data }) => started.then((call) => postMessage({ reply: call(data) })).catch(stop);
