"""The functions that the collector follows references with."""

from collections.abc import Iterator

from foray.compiler.back.layout import Layout, is_nullable, member_name
from foray.compiler.types import Array, Signature, Tuple, Type, is_reference, is_union, required, stored_as


class Tracers:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._traced: dict[Type, str] = {}

    def name(self, kind: Type) -> str:
        """The function that marks what an object, or a tuple at some address, refers to."""
        return self._traced.setdefault(kind, f"trace_{len(self._traced)}")

    def marks(self, kind: Type, code: str) -> list[str]:
        """Statements that mark every object that a value refers to."""
        layout, kind = self._layout, stored_as(required(kind) if is_nullable(kind) else kind)
        if is_union(kind):
            marked = {option: self.marks(option, layout.unwrap(kind, code, option)) for option in layout.options(kind)}
            return [
                f"if ({layout.holds(kind, code, key)}) {{ {' '.join(lines)} }}"
                for key, lines in marked.items()
                if lines
            ]
        if isinstance(kind, Tuple):
            items = enumerate(kind.items) if self.refers(kind) else ()
            return [line for at, item in items for line in self.marks(item, code + layout.item(kind, at))]
        if isinstance(kind, Signature):
            return [f"if ({code}) mark(runtime, {code}, (Tracer *)(intptr_t){code}->tracer);"]
        if isinstance(kind, Array):
            # Outside an object on the heap, an array is borrowed, as a memoryview's is.
            return []
        fields = layout.fields(kind)
        if is_reference(kind):
            return [f"mark(runtime, {code}, {self.name(kind) if any(map(self.refers, fields.values())) else 0});"]
        return [line for name, inner in fields.items() for line in self.marks(inner, code + layout.item(kind, name))]

    def refers(self, kind: Type) -> bool:
        return any(map(is_reference, self._layout.unit.stored_in(kind)))

    def definitions(self) -> tuple[list[str], list[str]]:
        """The prototypes and definitions of every tracer named so far, and of those that they name."""
        prototypes: list[str] = []
        definitions: list[str] = []
        while pending := list(self._traced)[len(prototypes) :]:
            for kind in pending:
                heading = f"static void {self.name(kind)}(Runtime *runtime, void *address)"
                prototypes.append(f"{heading};")
                pointer = self._layout.name(kind) + " *" * isinstance(kind, Tuple)
                marks = self.marks(kind, "(*object)") if isinstance(kind, Tuple) else self._trace(kind)
                definitions += [f"{heading} {{", f"{pointer}object = address;", *marks, "}"]
        return prototypes, definitions

    def _trace(self, kind: Type) -> Iterator[str]:
        """The items of an object's array are live from its `start`, or 0, up to its `used`."""
        fields = self._layout.fields(kind)
        for name, field_type in fields.items():
            field = f"object->{member_name(name)}"
            if not isinstance(field_type, Array):
                yield from self.marks(field_type, field)
                continue
            yield f"mark(runtime, {field}, 0);"
            if "used" in fields and (inner := self.marks(field_type.item, f"{field}[index].item")):
                first = "object->start_" if "start" in fields else "0"
                yield from (f"for (size_t index = {first}; index < (size_t)object->used_; index++) {{", *inner, "}")
