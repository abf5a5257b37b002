"""Keeps alive the objects that foreign code holds, and reads the values that need more than a load."""

from typing import Generic, TypeVar

from foray.typed.foreign import load_byte, view_at

T = TypeVar("T")

SLOT_BITS = 22
SLOT_MASK = (1 << SLOT_BITS) - 1
HANDLE_MASK = (1 << 31) - 1
MAX_I32 = (1 << 31) - 1


class Held(Generic[T]):
    """Objects of one class, each under a *handle* until it is freed. The collector finds them here.

    The low bits of a handle are its slot, and the rest count the slot's uses, so that a stale handle is noticed.
    No handle is 0, which is C's null.
    """

    def __init__(self, name: str) -> None:
        self._name = name
        self._items: list[T | None] = [None]
        self._handles = [0]
        self._free_slots: list[int] = []

    def add(self, item: T) -> int:
        if self._free_slots:
            slot = self._free_slots.pop()
            self._items[slot] = item
            return self._handles[slot]
        slot = len(self._items)
        if slot > SLOT_MASK:
            raise MemoryError(f"too many of {self._name} were never freed")
        self._items.append(item)
        self._handles.append(slot)
        return slot

    def intern(self, item: T) -> int:
        """The same handle each time, for one of a few objects that are never freed."""
        for slot, held in enumerate(self._items):
            if held is item:
                return slot
        return self.add(item)

    def get(self, handle: int) -> T:
        slot = handle & SLOT_MASK
        if slot < len(self._handles) and self._handles[slot] == handle:
            item = self._items[slot]
            if item is not None:
                return item
        raise ValueError(self._name + " was used after it was freed, or was never made")

    def free(self, handle: int) -> None:
        self.get(handle)
        slot = handle & SLOT_MASK
        self._items[slot] = None
        self._handles[slot] = (handle + SLOT_MASK + 1) & HANDLE_MASK
        self._free_slots.append(slot)


def text_at(address: int) -> str:
    """The UTF-8 that ends with a zero byte, as C writes a string."""
    if not address:
        raise ValueError("a string is null")
    size = 0
    while load_byte(address + size):
        size += 1
    return bytes(view_at(address, size)).decode()


def narrowed(number: int) -> int:
    """The nearest number that fits 32 bits."""
    return max(-MAX_I32, min(number, MAX_I32))
