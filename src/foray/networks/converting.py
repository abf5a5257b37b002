"""Makes the plan of a whole network: fits its inputs to the observation, and finds the scores among its outputs."""

from pathlib import Path
from typing import TypeAlias

from onnx import GraphProto, ValueInfoProto

from foray.errors import ForayError
from foray.formats.maps import DEFAULT_MAP, load_map
from foray.game.basics import ANTS_PER_TEAM
from foray.game.observation.moves import MOVE_COUNT
from foray.game.observation.planes import PLANES
from foray.game.observation.shapes import key_shapes
from foray.networks import rows
from foray.networks.draft import Draft, Shape, check_size
from foray.networks.graph import MALFORMED, Typed, Walk, check_covered, item_type, names_read, needed_nodes
from foray.networks.reading import OnnxFile
from foray.networks.tensor import Tensor
from foray.sdk.inference.plan import Port

Size: TypeAlias = tuple[int, int]
Declared: TypeAlias = tuple[int | None, ...]
"""A shape as a file states it, with None for a size that may vary."""

SCORE_SHAPES = ((ANTS_PER_TEAM, MOVE_COUNT), (ANTS_PER_TEAM * MOVE_COUNT,))
SIZED_KEYS = ("observation", "flat")


def convert(path: Path, size: Size | None, scores_only: bool) -> bytes:
    """The bytes of a plan. `size` is the maze's, if it was given. With `scores_only`, there must be scores."""
    try:
        return _plan_of(OnnxFile(path), size, scores_only)
    except MALFORMED as error:
        raise ForayError(f"it is malformed: {error}") from None


def _plan_of(file: OnnxFile, size: Size | None, scores_only: bool) -> bytes:
    likely = [output.name for output in file.graph.output if _may_be_scores(_declared(output))]
    outputs = likely[:1] if scores_only and likely else [output.name for output in file.graph.output]
    inputs = {each.name: each for each in needed_inputs(file.graph, outputs)}
    size = size or _size_of(inputs)
    shapes = _fitted({name: _declared(each) for name, each in inputs.items()}, size)
    draft, given, results = plan_steps(file, shapes, outputs)
    scores = next((index for index, result in enumerate(results) if _are_scores(result.shape)), -1)
    if scores < 0 and scores_only:
        found = ", ".join(f"`{name}` is {_shown(result.shape)}" for name, result in zip(outputs, results, strict=True))
        raise ForayError(
            f"an output must hold five scores for each of three ants, as [batch, 3, 5] or [batch, 15], but {found}. "
            "Export the logits, and not the actions"
        )
    taken = [output_port(name, result) for name, result in zip(outputs, results, strict=True)]
    return draft.finished(*(size if inputs.keys() & SIZED_KEYS else (0, 0)), given, taken, scores)


def needed_inputs(graph: GraphProto, outputs: list[str]) -> list[ValueInfoProto]:
    """The inputs that these outputs depend on. It also checks that all the operators on the way are covered."""
    nodes = needed_nodes(graph, outputs)
    check_covered(nodes)
    wanted = {*outputs, *names_read(nodes)} - {stored.name for stored in graph.initializer}
    return [each for each in graph.input if each.name in wanted]


def plan_steps(file: OnnxFile, shapes: dict[str, Shape], outputs: list[str]) -> tuple[Draft, list[Port], list[Tensor]]:
    """Write the steps for inputs of these shapes. One entry fills the whole batch, and each result is the first's."""
    draft, ports = Draft(), []
    walk, types = Walk(draft, file.version, file.numbers), {each.name: each.type for each in file.graph.input}
    for name, shape in shapes.items():
        check_size(shape)
        addresses = draft.room(shape[1:])
        ports.append(Port(name, int(addresses.min()), addresses.size))
        dtype = item_type(types[name].tensor_type.elem_type)
        walk.values[name] = Typed(Tensor(draft, addresses, is_known=False).broadcast(shape), dtype)
    batch, results = max((shape[0] for shape in shapes.values()), default=1), []
    for name, (result, _) in zip(outputs, walk.through(file.graph, outputs), strict=True):
        if not isinstance(result, Tensor) or not result.items.size:
            raise ForayError(f"the output `{name}` is not an array of numbers")
        is_batched = result.rank and result.shape[0] % batch == 0
        results.append(result[: result.shape[0] // batch] if is_batched else result)
    return draft, ports, results


def output_port(name: str, result: Tensor) -> Port:
    addresses = rows.end_to_end(result.draft, result.addresses())
    return Port(name, int(addresses.min()), addresses.size)


def _declared(value: ValueInfoProto) -> Declared:
    return tuple(size.dim_value if size.dim_value > 0 else None for size in value.type.tensor_type.shape.dim)


def _may_be_scores(shape: Declared) -> bool:
    return shape[1:] in SCORE_SHAPES


def _are_scores(shape: Shape) -> bool:
    return tuple(size for size in shape if size != 1) in SCORE_SHAPES


def _size_of(inputs: dict[str, ValueInfoProto]) -> Size:
    """The size of maze that the planes are declared with, or else that of the default map."""
    match _declared(inputs["observation"]) if "observation" in inputs else None:
        case (_, channels, int(height), int(width)) if channels == PLANES:
            return width, height
    maze = load_map(DEFAULT_MAP).plan
    return maze.width, maze.height


def _fitted(inputs: dict[str, Declared], size: Size) -> dict[str, Shape]:
    """The shape of each input, with its batch."""
    shapes = key_shapes(*size)
    if strangers := [f"`{name}`" for name in inputs if name not in shapes]:
        keys = ", ".join(f"`{key}` {_shown(('batch', *shape))}" for key, shape in shapes.items())
        raise ForayError(
            f"each input must be named after a key of the observation, unlike {', '.join(strangers)}. "
            f"Name them with `input_names=` when you export. The keys are {keys}"
        )
    batch = max((declared[0] or 1 for declared in inputs.values() if declared), default=1)
    for name, declared in inputs.items():
        shape = (batch, *shapes[name])
        fits = len(declared) == len(shape) and all(
            one in (None, other) for one, other in zip(declared, shape, strict=True)
        )
        if declared and not fits:
            wanted = _shown(("batch", *shapes[name]))
            if name in SIZED_KEYS and len(declared) == len(shape):
                wanted += f" on a maze of {size[0]} by {size[1]} tiles. For another size, name a map with --map"
            raise ForayError(f"the input `{name}` has the shape {_shown(declared)}, but that key is {wanted}")
    return {name: (batch, *shapes[name]) for name in inputs}


def _shown(shape: tuple[int | str | None, ...]) -> str:
    return f"[{', '.join('any' if size is None else str(size) for size in shape)}]"
