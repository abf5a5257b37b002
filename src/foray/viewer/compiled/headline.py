"""A verdict in a few words, as the page and the pictures both show it."""

from foray.formats.compiled.judgement import Ground
from foray.formats.compiled.verification import Verification
from foray.game.basics import Team


def headline(verification: Verification) -> str:
    verdict = verification.verdict
    if verdict is None:
        return "Unfinished" if verification.result is None else "Level on score"
    if verdict.winner is None:
        return "A draw" if verdict.by is Ground.DRAW else "Both sides forfeit"
    wins = "Red wins" if verdict.winner is Team.RED else "Blue wins"
    if verdict.by is Ground.SWEPT:
        return f"{wins} by a sweep"
    if verdict.by is Ground.TIME_LIMIT:
        return f"{wins} at the time limit"
    return f"{wins} on efficiency" if verdict.by is Ground.EFFICIENCY else f"{wins} by forfeit"
