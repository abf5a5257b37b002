"""Printing a tournament's standings and its knockout."""

import click

from foray.cli.summary import say
from foray.cli.tables import print_table
from foray.cli.terminal import printable
from foray.league.knockout import Bracket, KnockoutPairing
from foray.league.standings import Standing


def print_standings(standings: list[Standing]) -> None:
    def row(bot: Standing) -> list[str]:
        counts = (bot.wins, bot.losses, bot.draws, bot.efficiency_wins, bot.forfeit_wins, bot.forfeits)
        rating = (str(bot.rank), f"{bot.rating:.0f}", f"{bot.low:.0f} to {bot.high:.0f}") if bot.rank else ("-",) * 3
        return [*rating, *(f"{count:,}" for count in counts), bot.name]

    columns = ("rating", "95% interval", "won", "lost", "drawn", "won on fuel", "won by forfeit", "forfeits")
    print_table(("", *columns, "name"), map(row, standings))


def print_bracket(bracket: Bracket) -> None:
    for round in bracket.rounds:
        if lines := [_told(pairing) for pairing in round.pairings if pairing.matches]:
            click.echo("\n  ".join([round.name, *map(printable, lines)]))
    if bracket.champion is not None:
        say("winner", bracket.champion)


def bracket_json(bracket: Bracket) -> dict[str, object]:
    def described(pairing: KnockoutPairing) -> dict[str, object]:
        first, second = (entry and entry._asdict() for entry in (pairing.first, pairing.second))
        results = pairing.results
        return {
            **{"first": first, "second": second, "wins": results.wins, "losses": results.losses},
            **{"draws": results.draws, "winner": pairing.winner, "by_seeding": pairing.by_seeding},
            "matches": [match.id for match in pairing.matches],
        }

    rounds = [{"name": round.name, "pairings": list(map(described, round.pairings))} for round in bracket.rounds]
    return {"champion": bracket.champion, "rounds": rounds}


def _told(pairing: KnockoutPairing) -> str:
    (first, second), wins, losses = pairing.entries, pairing.results.wins, pairing.results.losses
    if pairing.winner == second.name:
        first, second, wins, losses = second, first, losses, wins
    verb = "has not finished with" if pairing.winner is None else "beats"
    return f"{first.name} {verb} {second.name}, {wins} to {losses}" + (", by seeding" if pairing.by_seeding else "")
