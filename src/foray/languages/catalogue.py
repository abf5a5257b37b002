"""The languages that `foray build` knows besides Python, and which of them a file or a folder is written in."""

from collections.abc import Iterable
from pathlib import Path, PurePath

from foray.errors import ForayError
from foray.languages import assemblyscript, c, go, rust, zig
from foray.languages.language import Language

LANGUAGES: dict[str, Language] = {
    language.name: language
    for language in (rust.LANGUAGE, c.C, c.CPP, zig.LANGUAGE, go.LANGUAGE, assemblyscript.LANGUAGE)
}


def language_of(names: Iterable[str]) -> Language | None:
    """The language of some files. A manifest counts for more than a source file, which may be a helper."""
    paths = [PurePath(name) for name in names]
    by_manifest = (each for each in LANGUAGES.values() if any(path.name == each.manifest for path in paths))
    by_suffix = (each for each in LANGUAGES.values() if any(path.suffix.lower() in each.suffixes for path in paths))
    return next(by_manifest, None) or next(by_suffix, None)


def find_project(path: Path) -> tuple[Language, Path] | None:
    """The language of a file or a folder, and the path to build. None if it is in none of these languages."""
    is_folder = path.is_dir()
    language = language_of([item.name for item in path.iterdir()] if is_folder else [path.name])
    if language is None:
        return None
    if not path.exists():
        raise ForayError("no such file")
    if language.manifest is None:
        return language, path
    for folder in (path, *path.parents, *path.absolute().parents):
        if (folder / language.manifest).is_file():
            return language, folder
    raise ForayError(
        f"a bot in {language.title} needs a {language.manifest}; `foray new NAME --lang {language.name}` writes one"
    )
