"""Numbers that the host gives to a program before it starts. They follow the three words of its seed."""

from foray.compiler.library.intrinsics import side_seed


def setting(index: int) -> int:
    return side_seed(3 + index)
