// The encoder's network, on ONNX Runtime.
//
// This calls the runtime's C functions. Its JavaScript interface answers only with promises, and the
// engine asks for a line's meaning in the middle of a turn, where it cannot wait for one.

import createRuntime from "./ort-wasm-simd-threaded.js";

const INPUTS = ["input_ids", "attention_mask", "token_type_ids"];
const WIDTH = 384;
const [INT64, ON_CPU, ERRORS_ONLY, EVERY_OPTIMISATION] = [7, 1, 3, 99];

/** Returns a function from the ids of a line's pieces, joined by commas, to their vectors. */
export async function loadNetwork(wasmBinary, model) {
  const ort = await createRuntime({ wasmBinary, numThreads: 1, locateFile: (name) => name });
  const must = (result) => {
    if (!result) throw new Error("ONNX Runtime failed. The device may be out of memory.");
    return result;
  };
  const onStack = (numbers) => {
    const at = ort.stackAlloc(numbers.byteLength);
    ort.HEAPU8.set(new Uint8Array(numbers.buffer), at);
    return at;
  };
  const words = (...values) => onStack(Uint32Array.from(values));
  const text = (name) => onStack(new TextEncoder().encode(`${name}\0`));

  must(ort._OrtInit(1, ERRORS_ONLY) === 0);
  const options = must(ort._OrtCreateSessionOptions(EVERY_OPTIMISATION, 0, 0, 0, 0, 0, 0, ERRORS_ONLY, 0, 0));
  const copy = must(ort._malloc(model.length));
  ort.HEAPU8.set(model, copy);
  const session = must(ort._OrtCreateSession(copy, model.length, options));
  ort._free(copy);

  return (joined) => {
    const ids = BigInt64Array.from(joined.split(","), BigInt);
    const stack = ort.stackSave();
    const tensors = [];
    try {
      for (const row of [ids, ids.map(() => 1n), ids.map(() => 0n)]) {
        const shape = words(1, ids.length);
        tensors.push(must(ort._OrtCreateTensor(INT64, onStack(row), row.byteLength, shape, 2, ON_CPU)));
      }
      const [names, wanted, output] = [words(...INPUTS.map(text)), words(text("last_hidden_state")), words(0)];
      must(ort._OrtRun(session, names, words(...tensors), tensors.length, wanted, 1, output, 0) === 0);
      tensors.push(ort.getValue(output, "*"));
      const found = words(0, 0, 0, 0); // its type, data, shape and rank
      must(ort._OrtGetTensorData(tensors.at(-1), found, found + 4, found + 8, found + 12) === 0);
      ort._OrtFree(ort.getValue(found + 8, "*"));
      const data = ort.getValue(found + 4, "*");
      return ort.HEAPU8.slice(data, data + 4 * WIDTH * ids.length);
    } finally {
      for (const tensor of tensors) ort._OrtReleaseTensor(tensor);
      ort.stackRestore(stack);
    }
  };
}
