"""The settings of a contest, which its organiser keeps in one TOML file."""

import re
from dataclasses import fields
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from msgspec import Meta, Struct, field

from foray.artifacts.bots import SHIPPED_BOTS
from foray.errors import ForayError
from foray.formats.compiled.judgement import Tiebreak
from foray.formats.compiled.limits import Limits
from foray.formats.maps import DEFAULT_MAP, load_map, shipped_maps
from foray.formats.toml import convert, parse_toml
from foray.game.rules import Rules, Simulation
from foray.league.mazes import Mazes

STALEMATE_TICKS = 1500
MAX_TITLE = 100
MAX_TEAM_SIZE = 100
YEARS = range(2000, 3000)
ODD_DEADLINE = re.compile(r"^ *deadline *= *+(?![\"']?\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d)", re.MULTILINE)

Count = Annotated[int, Meta(ge=1, le=1_000_000)]


class Table(Struct, frozen=True, forbid_unknown_fields=True):
    """A table of the file. msgspec reports a ValueError from `__post_init__` with the table's name."""


class ServerSettings(Table, frozen=True):
    url: str = ""
    """The address at which people reach the contest, if a proxy stands before it."""
    database: str = ""
    """The URL of a PostgreSQL database. Without one, the folder holds a SQLite database."""

    def __post_init__(self) -> None:
        url = urlsplit(self.url)
        if self.url and (url.scheme not in ("http", "https") or not url.hostname or url.path.strip("/") or url.query):
            raise ValueError("url must be an address with no path, such as https://contest.example.org")
        if self.database and urlsplit(self.database).scheme not in ("postgres", "postgresql"):
            raise ValueError("database must be a URL that starts with postgresql://")


class MatchSettings(Table, frozen=True):
    maps: Annotated[tuple[str, ...], Meta(min_length=1)] = (DEFAULT_MAP,)
    max_ticks: int = Simulation().max_ticks
    fuel_per_tick: int = Limits().fuel_per_tick
    max_memory_bytes: int = Limits().max_memory_bytes
    tiebreak: Tiebreak = Tiebreak.FUEL
    changed_rules: dict[str, Any] = field(default_factory=dict, name="rules")

    def __post_init__(self) -> None:
        if unknown := self.changed_rules.keys() - {rule.name for rule in fields(Rules)}:
            raise ValueError(f"there is no rule named {min(unknown)!r}")
        if problem := self.rules.problem() or self.simulation.problem() or self.limits.problem():
            raise ValueError(problem)

    @property
    def rules(self) -> Rules:
        return convert({"stalemate_ticks": STALEMATE_TICKS} | self.changed_rules, Rules)

    @property
    def simulation(self) -> Simulation:
        return Simulation(max_ticks=self.max_ticks)

    @property
    def limits(self) -> Limits:
        return Limits(self.fuel_per_tick, self.max_memory_bytes)

    def mazes(self, folder: Path) -> Mazes:
        """The maps' public series of mazes. The path of a map's file starts at `folder`."""
        maps = [load_map(name if name in shipped_maps() else folder / name) for name in dict.fromkeys(self.maps)]
        return Mazes(maps, None, self.rules, self.simulation)


class LadderSettings(Table, frozen=True):
    matches: Annotated[int, Meta(ge=2, le=1_000_000)] = 200
    """The ladder rests once every bot has played this many against the others' current versions."""
    shipped_bots: tuple[str, ...] = SHIPPED_BOTS

    def __post_init__(self) -> None:
        if unknown := set(self.shipped_bots) - set(SHIPPED_BOTS):
            raise ValueError(f"no shipped bot is named {min(unknown)!r}; they are {', '.join(SHIPPED_BOTS)}")


class FinalSettings(Table, frozen=True):
    mazes: Annotated[int, Meta(ge=1, le=1000)] = 10
    opponents: Annotated[int, Meta(ge=2, le=1000)] = 40
    """About how many other teams a team meets, besides every staff and shipped bot."""
    knockout: Annotated[int, Meta(ge=0, le=128)] = 8
    """How many teams go on to the knockout."""
    knockout_mazes: Annotated[int, Meta(ge=1, le=50)] = 3


class Threshold(Table, frozen=True):
    """A team earns `points` if it takes at least this `share` of the points in the final against a bot."""

    against: str
    share: Annotated[float, Meta(ge=0, le=1)]
    points: Annotated[float, Meta(ge=0, le=1_000_000)]


class TeamLimits(Table, frozen=True):
    """What one team may ask of the server."""

    upload_mib: Annotated[int, Meta(ge=1, le=256)] = 16
    uploads_per_hour: Count = 30
    stored_mib: Count = 256
    practice_per_hour: Count = 120


class Settings(Table, frozen=True):
    version: Literal[1] = 1
    title: Annotated[str, Meta(min_length=1, max_length=MAX_TITLE)] = "Foray contest"
    time_zone: str = "UTC"
    deadline: datetime | None = None
    """As it was written, which is usually with no zone. `closes` has the zone."""
    public_standings: bool = False
    join_code: str = ""
    team_size: Annotated[int, Meta(ge=1, le=MAX_TEAM_SIZE)] = 1
    server: ServerSettings = field(default_factory=ServerSettings)
    matches: MatchSettings = field(default_factory=MatchSettings)
    limits: TeamLimits = field(default_factory=TeamLimits)
    ladder: LadderSettings = field(default_factory=LadderSettings)
    final: FinalSettings = field(default_factory=FinalSettings)
    marks: tuple[Threshold, ...] = ()

    def __post_init__(self) -> None:
        if self.deadline is not None and self.deadline.year not in YEARS:
            raise ValueError(f"deadline must be in a year from {YEARS[0]} to {YEARS[-1]}")
        try:
            ZoneInfo(self.time_zone)
        except (LookupError, OSError, ValueError):
            raise ValueError(f"time_zone must be a name such as Europe/Paris, not {self.time_zone!r}") from None

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def closes(self) -> datetime | None:
        """The moment of the deadline."""
        return self.deadline and self.deadline.replace(tzinfo=self.deadline.tzinfo or self.zone)

    def is_closed(self, at: datetime) -> bool:
        return self.closes is not None and at > self.closes


def parse_settings(text: str) -> Settings:
    # TOML's own message for a time with no seconds names only a column.
    if ODD_DEADLINE.search(text):
        raise ForayError("deadline must be a date and a time with seconds and no quotes, such as 2030-05-17 17:00:00")
    table = parse_toml(text)
    if isinstance(version := table.get("version"), int) and version > 1:
        raise ForayError(f"it is of version {version}, and this Foray reads version 1; upgrade Foray")
    return convert(table, Settings)
