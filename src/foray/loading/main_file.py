"""Finding the main file of a bot that was named by its folder or archive."""

from foray.sandbox.folders import Folder
from foray.sandbox.own_files import ARCHIVE_SUFFIXES, visible_files
from foray.sandbox.side import LoadError

MAIN_FILES = ("bot.py", "bot.wasm")
LIKE_A_BOT = (".py", ".wasm", ".ipynb", ".py.txt", *ARCHIVE_SUFFIXES)
NAMES_SHOWN = 3


def main_file(folder: Folder) -> str:
    """The path of the main file that is nearest to the top. People send a folder as often as what is in it."""
    top = folder.list("")
    if on_top := [name for name in MAIN_FILES if name in top]:
        return on_top[0]
    paths = sorted((name.split("/") for name in visible_files(folder)), key=lambda path: (len(path), path))
    mains = [path for path in paths if path[-1] in MAIN_FILES]
    if not mains:
        names = ["/".join(path) for path in paths]
        if not any(name.lower().endswith(".py") or name.lower() == MAIN_FILES[1] for name in names):
            refuse_unbuilt(names)
        raise LoadError(f"it holds no {' or '.join(MAIN_FILES)}{_what_there_is(names)}")
    main = mains[0]
    if others := [path for path in mains if len(path) == len(main) and path[:-1] != main[:-1]]:
        raise LoadError(f"it holds more than one bot: {'/'.join(main):.100} and {'/'.join(others[0]):.100}")
    return "/".join(main)


def refuse_unbuilt(names: list[str]) -> None:
    """Raise a LoadError if these are sources in another language, which only `foray build` may compile."""
    from foray.languages.catalogue import language_of

    if language := language_of(names):
        raise LoadError(
            f"it is source code in {language.title}; compile it with `foray build` first, and give the .wasm file"
        )


def _what_there_is(names: list[str]) -> str:
    for name in names:
        if (own := name.rpartition("/")[2].lower()) in MAIN_FILES:
            return f", but it has {name:.100}; rename that to {own}"
    likely = [name for name in names if name.lower().endswith(LIKE_A_BOT)] or names
    if not likely:
        return ", and no other file"
    listed = ", ".join(name[:100] for name in likely[:NAMES_SHOWN]) + (" and more" if likely[NAMES_SHOWN:] else "")
    if all(name.lower().endswith(".ipynb") for name in likely):
        return f", only the notebook {listed}; export its code as bot.py"
    return f", only {listed}"
