"""A plan in memory, which turns inputs into outputs. It knows nothing of the game."""

from foray.sdk.inference.kernels import run_step
from foray.sdk.inference.plan import ITEM, LANES, START, VECTOR, Plan, Port
from foray.typed import unchecked
from foray.typed.foreign import address_of, copy_to
from foray.typed.json import decode
from foray.typed.vectors import load_bytes, load_shorts, load_spread

NOT_A_NETWORK = "that is not a network for this version of Foray; `foray build policy.onnx -o policy.net` makes one"


class LoadedPlan:
    def __init__(self, file: bytes) -> None:
        whole, line_end = memoryview(file), file.find(b"\n", len(START))
        plan = decode(whole[len(START) : line_end], Plan) if file.startswith(START) else None
        if plan is None:
            raise ValueError(NOT_A_NETWORK)
        constants = whole[line_end + 1 :]
        self.plan = plan
        self._memory = bytearray(plan.working_bytes + len(constants) + VECTOR)
        self._base = (address_of(self._memory) + VECTOR - 1) // VECTOR * VECTOR + plan.working_bytes
        copy_to(self._base, constants)

    @unchecked
    def give(self, port: Port, items: memoryview) -> None:
        """Fill an input from unsigned bytes, 16-bit integers or floats. Their size tells which they are."""
        start, vectors = self._base + port.address, (port.count + LANES - 1) // LANES
        if len(items) not in (port.count, 2 * port.count, ITEM * port.count):
            raise ValueError(NOT_A_NETWORK)
        copy_to(start, items)
        # They are widened where they lie, from the last to the first.
        source, out = start + vectors * LANES * (len(items) // port.count), start + vectors * VECTOR
        while source != out and len(items) == port.count:
            source, out = source - LANES, out - VECTOR
            load_bytes(source).store_at(out, 0)
        while source != out:
            source, out = source - 2 * LANES, out - VECTOR
            load_shorts(source).store_at(out, 0)

    def run(self) -> None:
        for step in self.plan.steps:
            run_step(step, self._base)

    def take(self, port: Port) -> list[float]:
        start = self._base + port.address
        return [load_spread(start + index * ITEM).first_lane() for index in range(port.count)]
