"""Fills a contest's folder with teams and matches, faster than they could be played. Each run is a process of its own,
since Django holds one contest.

`teams FOLDER COUNT BOT...` adds teams, and prints how to act as them. `ladder FOLDER COUNT` adds stored matches to the
ladder, and `final FOLDER` ends the contest and stores the final's. All are copies of two real matches.
"""

import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import timedelta
from itertools import cycle
from pathlib import Path
from random import Random

import msgspec
from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone

import foray
from foray.pool.outcome import PlayedMatch
from foray.server.startup import migrate, start

NEIGHBOURHOOD = 30
ELO_A_PLACE = 1.5
VERSIONS, POINTS = 100, 5000
"""What the team has whose pages are timed."""

contest = start(Path(sys.argv[2]))
migrate()

from django.test import Client  # noqa: E402
from django.urls import get_resolver  # noqa: E402

from foray.server.final.schedule import Finals  # noqa: E402
from foray.server.ladder import models  # noqa: E402
from foray.server.ladder.conditions import Conditions  # noqa: E402
from foray.server.ladder.lineup import Lineup  # noqa: E402
from foray.server.ladder.rating import refit  # noqa: E402
from foray.server.ladder.requests import ask_practice  # noqa: E402
from foray.server.submissions.models import PlaysAs, Submission  # noqa: E402
from foray.server.teams.models import Link, Person, Team, TeamKind, Token  # noqa: E402

random = Random(1)


def add_teams(count: str, *bots: str) -> None:
    contest.change_settings(ladder={"matches": 1_000_000}, final={"mazes": 1}, limits={"uploads_per_hour": 1000})
    teams, tokens = [Team.objects.add(f"Team {number}") for number in range(int(count))], []
    for team, bot in zip(teams, cycle(map(Path, bots))):
        person = Person.objects.add(f"member of {team.name}", team)
        tokens.append(Token.objects.issue(team, person, "benchmark"))
        for version in reversed(range(VERSIONS if team is teams[0] else 1)):
            kept = Submission.objects.submit(team, person, bot.name, bot.read_bytes() + b"\n" * version)
            kept.accept(PlaysAs.PLAIN if bot.suffix == ".py" else PlaysAs.WASM, compile_errors="It is to play plain.")
    now = timezone.now()
    models.RatingPoint.objects.bulk_create(
        models.RatingPoint(team=teams[0], at=now - timedelta(minutes=age), version=1, rating=age, low=0, high=POINTS)
        for age in reversed(range(POINTS))
    )
    Lineup(Conditions()).refresh()
    (client := Client()).force_login(Person.objects.add("organiser", None, is_organiser=True))
    cookie = f"{settings.SESSION_COOKIE_NAME}={client.cookies[settings.SESSION_COOKIE_NAME].value}"
    print(json.dumps({"tokens": tokens, "cookie": cookie, "paths": _paths(teams[0], teams[1], person)}))


def _paths(team: Team, opponent: Team, person: Person) -> list[str]:
    """Every address of the site, and the longest lists: those of a shipped bot."""
    values = {"team_id": team.pk, "opponent_id": opponent.pk, "person_id": person.pk, "number": VERSIONS, "id": "g1"}
    values |= {"practice_id": ask_practice(team, opponent).pk, "secret": Link.objects.issue(person), "token_id": 0}
    patterns = [str(each.pattern) for each in get_resolver().url_patterns]
    paths = ["/" + re.sub(r"<\w+:(\w+)>", lambda name: str(values[name[1]]), pattern) for pattern in patterns]
    for shipped in Team.objects.filter(kind=TeamKind.SHIPPED)[:1]:
        paths += [f"/teams/{shipped.pk}/", f"/teams/{shipped.pk}/matches/", f"/teams/{shipped.pk}/matches/?page=100"]
    return paths


def add_to_ladder(count: str) -> None:
    entries = list(models.Entry.objects.filter(stage=models.LADDER_ID).select_related("team").order_by("team"))
    teams = [entry for entry in entries if entry.team.kind != TeamKind.SHIPPED]
    shipped = entries[len(teams) :]

    def pair(number: int) -> tuple[models.Entry, models.Entry]:
        place = number % len(teams)
        near = (place + random.randint(1, NEIGHBOURHOOD)) % len(teams)
        return teams[place], random.choice(shipped) if shipped and random.random() < 1 / 8 else teams[near]

    _store(models.Stage.objects.ladder(), map(pair, range(int(count) // 2)), None)


def add_final() -> None:
    contest.change_settings(deadline=timezone.now())
    Lineup(conditions := Conditions()).refresh()
    final = Finals(conditions).look().final
    entries = {entry.team_id: entry for entry in final.stage.entries.all()}
    _store(final.stage, ((entries[first], entries[second]) for first, second in final.pairings), 0)


def _store(stage: models.Stage, pairs: Iterable[tuple[models.Entry, models.Entry]], maze: int | None) -> None:
    conditions = Conditions()
    setup = next(conditions.fresh_setups())
    options = {"seed": setup.rng_seed, "rules": setup.rules}
    won = [PlayedMatch.of(foray.play(*bots, **options)) for bots in (("random", "queen"), ("queen", "random"))]
    stored = [(msgspec.json.encode(match.outcome), match.packed_moves) for match in won]
    shared = conditions.terms_of(setup).pk, setup.signed_rng_seed, str(timezone.now().replace(tzinfo=None))
    points: defaultdict[tuple[int, int], Counter[int]] = defaultdict(Counter)

    def rows() -> Iterable[tuple[object, ...]]:
        for first, second in pairs:
            chance = 1 / (1 + 10 ** ((second.team_id - first.team_id) * ELO_A_PLACE / 400))
            wins = [random.random() < chance, random.random() < chance]
            for red, blue, is_won in ((first, second, wins[0]), (second, first, not wins[1])):
                sides = red.team_id, blue.team_id, red.bot_id, blue.bot_id, red.version, blue.version
                yield stage.pk, stage.match_count, maze, *sides, *shared, *stored[is_won]
                stage.match_count += 1
            points[first.bot_id, second.bot_id][sum(wins)] += 1
            points[second.bot_id, first.bot_id][2 - sum(wins)] += 1

    database = connection.connection
    database.execute("PRAGMA cache_size = -500000")
    database.executemany(f"INSERT INTO ladder_match ({_COLUMNS}) VALUES (?{', ?' * 13})", rows())
    database.executemany(
        _ADD_PAIRING, ((stage.pk, *bots, 2 * n[2] + n[1], 2 * n[0] + n[1], n[1]) for bots, n in points.items())
    )
    stage.revision += 1
    stage.save()
    refit(stage, 1)


_COLUMNS = """stage_id, number, maze, red_team_id, blue_team_id, red_bot_id, blue_bot_id, red_version, blue_version,
    terms_id, signed_rng_seed, finished, outcome, packed_moves"""
_ADD_PAIRING = """INSERT INTO ladder_pairing (stage_id, bot_id, opponent_id, wins, losses, splits,
    draws, efficiency_wins, forfeit_wins, forfeits, ticks, total_fuel, peak_fuel)
    VALUES (?, ?, ?, ?, ?, ?, 0, 0, 0, 0, 0, 0, 0) ON CONFLICT DO UPDATE
    SET wins = wins + excluded.wins, losses = losses + excluded.losses, splits = splits + excluded.splits"""

with transaction.atomic():
    {"teams": add_teams, "ladder": add_to_ladder, "final": add_final}[sys.argv[1]](*sys.argv[3:])
connection.close()
