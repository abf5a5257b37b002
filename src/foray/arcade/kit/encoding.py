"""The canonical encoding of a state: numbers as shortest LEB128, and bytes as they are."""

MORE = 0x80
LAST_SHIFT = 56


class Writer:
    def __init__(self) -> None:
        self.data = bytearray()

    def number(self, number: int) -> None:
        """Write an int that is not negative."""
        while number >= MORE:
            self.data.append(number & (MORE - 1) | MORE)
            number >>= 7
        self.data.append(number)

    def flag(self, flag: bool) -> None:
        self.number(int(flag))

    def raw(self, data: bytes) -> None:
        """Write bytes whose length the reader knows."""
        self.data += data


class Reader:
    """Reads what a Writer wrote. A read that goes wrong sets `failed` and gives zeros, so a decoder needs no checks."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.at = 0
        self.failed = False

    def number(self, most: int) -> int:
        """An int from 0 to `most`."""
        number = shift = 0
        while self.at < len(self.data) and shift <= LAST_SHIFT:
            byte = self.data[self.at]
            self.at += 1
            number |= (byte & (MORE - 1)) << shift
            if byte < MORE:
                if number <= most and (byte > 0 or shift == 0):
                    return number
                break
            shift += 7
        self.failed = True
        return 0

    def flag(self) -> bool:
        return self.number(1) == 1

    def raw(self, size: int) -> bytes:
        if self.at + size > len(self.data):
            self.failed = True
            return bytes(size)
        self.at += size
        return self.data[self.at - size : self.at]
