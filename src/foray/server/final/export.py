"""Writing a contest's results as the static site that `foray tournament` writes."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from foray.errors import ForayError
from foray.formats.replay import Replay
from foray.game.replay import Participants
from foray.league.public import MissingMatch, PublicMatch
from foray.league.site import remove_matches, site_files, write_site
from foray.league.standings import standings_of
from foray.league.store import ID_DIGITS
from foray.outputs import claim_outputs
from foray.server.current import contest
from foray.server.final.models import Chore, ChoreKind, Final, FinalState
from foray.server.final.reading import bracket
from foray.server.ladder.conditions import StoredTerms
from foray.server.ladder.models import LADDER_ID, Entry, Match, Terms
from foray.server.ladder.rating import anchor
from foray.server.ladder.reading import listed, match_key, replay
from foray.server.teams.models import TeamKind

MATCHES_AT_ONCE = 500


def site_folder() -> Path:
    return contest().path / "site"


def ask_export() -> None:
    """Have the work process write the site into `site_folder`."""
    Chore.objects.ask(ChoreKind.EXPORT)


def export_state() -> Chore | None:
    return Chore.objects.filter(kind=ChoreKind.EXPORT).first()


def export_site(out: Path) -> None:
    """Write the final and its knockout, or until those are done the matches that the ladder's ratings rest on."""
    private = contest().path.resolve()
    if private.is_relative_to(out.resolve()):
        raise ForayError(f"{out} holds the contest's own folder, which is private; name another for the site")
    final = Final.objects.current()
    final = final if final is not None and final.state == FinalState.DONE else None
    stage = final.stage_id if final else LADDER_ID
    entries = list(Entry.objects.filter(stage=stage, team__is_withdrawn=False).select_related("team"))
    names = [entry.team.name for entry in entries]
    claim_outputs(*site_files(out, names, has_bracket=final is not None))
    results = _Results(stage, entries)
    standings = standings_of(names, results)
    shipped = {entry.team.name for entry in entries if entry.team.kind == TeamKind.SHIPPED}
    anchor(standings, [standing for standing in standings if standing.name in shipped])
    knockout = None
    if final is not None and (played := bracket(final)) is not None:
        for pairing in (pairing for round in played.rounds for pairing in round.pairings):
            pairing.matches = [replace(line, id=_site_id(match_key(line.id))) for line in pairing.matches]
        knockout = played, _Results(final.knockout_stage_id, list(final.stage.entries.select_related("team")))
    # A match's file has the teams' names in it, which may have changed.
    remove_matches(out)
    facts = [("Maps", ", ".join(results.maps)), ("Pairing", "The final" if final else "The ladder")]
    write_site(out, standings, results, title=contest().settings.title, facts=facts, knockout=knockout)


def _site_id(key: int) -> str:
    """A site knows its own files by ids of this length."""
    return f"g{key:0{ID_DIGITS}}"


class _Results:
    """The matches among some entries that a stage has now. Those that it gains meanwhile are left out."""

    def __init__(self, stage: int, entries: list[Entry]) -> None:
        self._names = {entry.team_id: entry.team.name for entry in entries}
        self._keys: dict[str | None, list[int]] = defaultdict(list)
        """The matches of each team, and under None all of them."""
        bots, terms = {entry.bot_id: entry.team.name for entry in entries}, set()
        rows = Match.objects.filter(stage=stage).order_by("number").values_list("pk", "red_bot", "blue_bot", "terms")
        for key, red, blue, terms_id in rows.iterator():
            if red in bots and blue in bots:
                terms.add(terms_id)
                for name in (None, bots[red], bots[blue]):
                    self._keys[name].append(key)
        self._keys_by_id = {_site_id(key): key for key in self._keys[None]}
        self.maps = sorted({StoredTerms.of(row).map.id for row in Terms.objects.filter(pk__in=terms)})

    def matches(self, of: str | None = None) -> Iterator[PublicMatch]:
        keys = self._keys[of]
        for start in range(0, len(keys), MATCHES_AT_ONCE):
            for match in listed(Match.objects.filter(pk__in=keys[start : start + MATCHES_AT_ONCE]).order_by("number")):
                names = Participants(self._names[match.red_team_id], self._names[match.blue_team_id])
                yield replace(match.public, id=_site_id(match_key(match.public.id)), participants=names)

    def missing(self, of: str | None = None) -> Iterator[MissingMatch]:
        return iter(())

    def lists(self, id: str) -> bool:
        return id in self._keys_by_id

    def replay(self, match: PublicMatch) -> Replay:
        return replace(replay(f"g{self._keys_by_id[match.id]}"), participants=match.participants)
