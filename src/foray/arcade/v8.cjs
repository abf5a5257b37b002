// Asks a blob about each state of a trace on one instance, as a browser does. v8.py sends the job and judges the answers.
const job = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
const QUERIES = ["is_valid", "whose_turn", "turn_count", "is_finished", "winner", "ejected_mask"];
let blob;

function lend(hex, size, use) {
  const address = blob.arcade_alloc(size) >>> 0;
  if (!address) throw new Error(`arcade_alloc(${size}) returned 0`);
  if (hex) new Uint8Array(blob.memory.buffer).set(Buffer.from(hex, "hex"), address);
  const result = use(address, size);
  blob.arcade_free(address, size);
  return result;
}

const give = (hex, use) => lend(hex, hex.length / 2, use);

function output(room, call) {
  return lend("", room, (address) => {
    const length = call(address, room);
    return length < 0 || length > room ? null : Buffer.from(blob.memory.buffer, address, length).toString("hex");
  });
}

const transition = (call, ...given) => output(job.outputBytes, (...out) => call(...given, ...out));

function answersFor(state, step) {
  const handle = give(state, (...given) => blob.arcade_parse_state(job.seats, ...given));
  const answers = { arcade_share_weights: null };
  for (const query of QUERIES) answers[`arcade_${query}`] = blob[`arcade_${query}`]?.(handle) ?? -1;
  if (answers.arcade_is_finished && blob.arcade_share_weights) {
    const weights = output(job.weightsBytes, (...out) => blob.arcade_share_weights(handle, ...out));
    if (weights?.length === 4 * job.seats) answers.arcade_share_weights = weights;
  }
  if (step === null) {
    answers.arcade_resolve_timeout = transition(blob.arcade_resolve_timeout, handle, answers.arcade_whose_turn);
  } else if (step !== undefined) {
    answers.arcade_apply_move = give(step, (...move) => transition(blob.arcade_apply_move, handle, ...move));
  }
  blob.arcade_release(handle);
  return answers;
}

const reply = { version: process.versions.v8, answers: [], error: null };
try {
  blob = new WebAssembly.Instance(new WebAssembly.Module(Buffer.from(job.wasm, "base64"))).exports;
  blob._initialize();
  const start = give(job.cfg, (...cfg) => transition(blob.arcade_initial_state, job.seats, ...cfg));
  reply.answers.push({ arcade_initial_state: start });
  job.states.forEach((state, number) => reply.answers.push(answersFor(state, job.steps[number])));
} catch (error) {
  reply.error = String(error);
}
process.stdout.write(JSON.stringify(reply));
