// Plays one match many times on one instance. Gives the states of the last, and the memory's size after each.
async ({ wasm, cfg, moves, matches }) => {
  const { instance } = await WebAssembly.instantiate(Uint8Array.from(atob(wasm), (letter) => letter.charCodeAt(0)));
  const blob = instance.exports;
  blob._initialize();

  function lend(bytes, size, use) {
    const address = blob.arcade_alloc(size);
    new Uint8Array(blob.memory.buffer).set(bytes, address);
    const result = use(address, size);
    blob.arcade_free(address, size);
    return result;
  }

  function transition(call, subject, input) {
    return lend(input, input.length, (...given) =>
      lend([], 8192, (out, cap) => {
        const length = call(subject, ...given, out, cap);
        return new Uint8Array(blob.memory.buffer, out, length).slice();
      }),
    );
  }

  const memory = [];
  let states;
  while (memory.length < matches) {
    states = [transition(blob.arcade_initial_state, 2, cfg)];
    for (const move of moves) {
      const state = states.at(-1);
      const handle = lend(state, state.length, (...given) => blob.arcade_parse_state(2, ...given));
      states.push(transition(blob.arcade_apply_move, handle, move));
      blob.arcade_release(handle);
    }
    memory.push(blob.memory.buffer.byteLength);
  }
  return { states: states.map((state) => [...state]), memory };
};
