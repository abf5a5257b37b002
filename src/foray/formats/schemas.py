"""JSON Schemas, made from the types that read and write each format."""

import msgspec

from foray.formats.compiled.replay_file import ReplayFile
from foray.formats.record import MatchRecord
from foray.game.action import ActionMessage
from foray.game.basics import ANTS_PER_TEAM
from foray.game.packed_moves import RecordedTick
from foray.game.world import World
from foray.outputs import FileKind, starts_like

SCHEMA_TYPES: dict[str, object] = {
    "world": World,
    "action": ActionMessage,
    "replay": ReplayFile[list[RecordedTick]],
    "record": MatchRecord,
}


SCHEMA_FILE = FileKind(
    "a schema", starts_like(rb'\{\s*"\$schema":.*?"title": "(%b)"' % "|".join(SCHEMA_TYPES).encode())
)


def schema_text(name: str) -> bytes:
    """The schema of one of SCHEMA_TYPES, as indented JSON."""
    (reference,), definitions = msgspec.json.schema_components([SCHEMA_TYPES[name]])
    if action := definitions.get(ActionMessage.__name__):
        # The one rule that the types cannot state: every ant is named, and so none twice.
        action["properties"]["moves"]["allOf"] = [
            {"contains": {"properties": {"agent": {"const": ant}}}} for ant in range(ANTS_PER_TEAM)
        ]
    root = definitions.pop(reference["$ref"].removeprefix("#/$defs/"))
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **root, "title": name, "$defs": definitions}
    return msgspec.json.format(msgspec.json.encode(schema)) + b"\n"
