"""The home folder: the files that a bot's author builds and tests against."""

import hashlib
from pathlib import Path

from foray.artifacts.bots import SHIPPED_BOTS, reference_path
from foray.artifacts.cache import cache_folder
from foray.files import write_changed
from foray.formats.maps import SHIPPED_MAPS
from foray.formats.schemas import SCHEMA_TYPES, schema_text
from foray.languages.library import LIBRARY, library, sdk_sources
from foray.viewer.bundle import page, playback_path


def home_folder() -> Path:
    """A folder in the cache with references/, maps/, schemas/, sdk/ and viewer/. Damaged files are put back."""
    files = {f"references/{name}.wasm": reference_path(name).read_bytes() for name in SHIPPED_BOTS}
    files |= {f"maps/{path.name}": path.read_bytes() for path in sorted(SHIPPED_MAPS.glob("*.toml"))}
    files |= {f"schemas/{name}.json": schema_text(name) for name in SCHEMA_TYPES}
    files |= {"viewer/playback.wasm": playback_path().read_bytes(), "viewer/index.html": page()}
    files |= {f"sdk/{name}": content for name, content in (sdk_sources() | {LIBRARY: library()}).items()}
    # Named for its content, so that two versions of Foray can share a cache.
    folder = cache_folder().absolute() / "home" / hashlib.sha256(b"".join(files.values())).hexdigest()[:16]
    write_changed(folder, files)
    return folder
