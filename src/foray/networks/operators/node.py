"""One use of an operator, as the function that writes its steps is given it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from foray.errors import ForayError
from foray.networks.draft import Array, Draft
from foray.networks.tensor import Tensor

Value: TypeAlias = Tensor | list[Tensor]


@dataclass(frozen=True)
class Node:
    draft: Draft
    inputs: list[Value | None]
    attributes: dict[str, Any]
    version: int
    """The opset of the file, on which the meaning of some operators depends."""
    output_count: int
    dtype: np.dtype[Any]
    """The type of the result's items."""

    def __getitem__(self, index: int) -> Tensor:
        tensor = self.optional(index)
        if tensor is None:
            raise ValueError(f"it lacks input {index}")
        return tensor

    def optional(self, index: int) -> Tensor | None:
        value = self.inputs[index] if index < len(self.inputs) else None
        if isinstance(value, list):
            raise ValueError(f"input {index} is a sequence")
        return value

    def tensors(self) -> list[Tensor]:
        return [self[index] for index in range(len(self.inputs))]

    def get(self, name: str, default: Any = None) -> Any:
        return self.attributes.get(name, default)

    def setting(self, name: str, index: int) -> Array | None:
        """What older opsets give as an attribute, and newer ones as an input. It must be known at once."""
        if name in self.attributes:
            return np.asarray(self.attributes[name])
        tensor = self.optional(index)
        if tensor is not None and not tensor.is_known:
            raise ForayError(f"its `{name}` must not depend on the observation")
        return None if tensor is None else tensor.items

    def ints(self, name: str, index: int) -> list[int]:
        """A setting as whole numbers. There are none if it is left out."""
        values = self.setting(name, index)
        return [] if values is None else [int(value) for value in values.flat]

    def known(self, values: object) -> Tensor:
        return Tensor.of(self.draft, values)

    def require(self, name: str, *covered: object) -> Any:
        """An attribute that is covered for some values only. The first is its default."""
        if (value := self.get(name, covered[0])) not in covered:
            raise ForayError(f"`{name}={value}` is not covered")
        return value


Operator: TypeAlias = Callable[[Node], Value | tuple[Tensor, ...]]
"""A tuple stands for several outputs."""
