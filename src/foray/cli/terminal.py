"""Keeping other people's text from acting on a terminal."""


def printable(text: str) -> str:
    """The text on one line, with control characters written as escapes."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)
