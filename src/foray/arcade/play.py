"""Playing two bots through Foray's blob, by commit and reveal."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass

from foray.arcade.blob import Blob
from foray.arcade.build import foray_blob
from foray.arcade.compiled.channel_rules import RED_SEAT, ChannelRules, commitment
from foray.arcade.compiled.config import config_of
from foray.arcade.judge import Judge, Mode
from foray.arcade.kit import SALT_BYTES, decode
from foray.arcade.referee import Settlement
from foray.arcade.run import Channel
from foray.arcade.script import Step
from foray.errors import ForayError
from foray.formats.compiled.limits import Limits
from foray.formats.record import Forfeit
from foray.formats.replay import Replay
from foray.formats.setup import new_setup
from foray.game.basics import ANTS_PER_TEAM, Team
from foray.game.packed_moves import LETTERS_PER_TICK
from foray.game.rules import MAX_TICKS, Simulation
from foray.loading.opening import BotLike, open_bot
from foray.match.play import play_match


@dataclass(frozen=True, slots=True)
class Silence:
    """A side sends nothing more once that many ticks have been played."""

    team: Team
    tick: int = 0


@dataclass(frozen=True, slots=True)
class ChannelMatch:
    """The replay's result is the blob's. `forfeits` explains a bot that fell silent by itself."""

    replay: Replay
    steps: list[Step]
    settlement: Settlement
    forfeits: list[Forfeit]


def play_channel(red: BotLike, blue: BotLike, cfg: bytes = b"", silence: Silence | None = None) -> ChannelMatch:
    """The bots play in the ordinary match loop, and their actions then go through the blob and the referee."""
    config = config_of(cfg)
    if config is None:
        raise ForayError(f"Foray's cfg is empty, or a 4-byte seed and then a tick cap from 1 to {MAX_TICKS:,}")
    setup = new_setup(seed=config.rng_seed, simulation=Simulation(max_ticks=config.tick_cap))
    match = play_match(setup, open_bot(red), open_bot(blue), Limits())
    silences = [Silence(forfeit.team, forfeit.tick) for forfeit in match.record.forfeits]
    if silence is not None and (silence.tick < match.replay.ticks or silences):
        silences.append(silence)
    steps = list(channel_steps(match.replay.moves, silences))

    channel = Channel.open(Judge(Blob(foray_blob()), Mode.BROWSER), ChannelRules.MAX_SEATS, cfg)
    for step in steps:
        channel.take(step)
    game = decode(ChannelRules.read, ChannelRules.MAX_SEATS, channel.position.state)
    assert game is not None and game.state.result is not None and channel.settlement is not None
    result = game.state.result
    forfeits = [forfeit for forfeit in match.record.forfeits if forfeit.tick == result.ticks]
    moves = match.replay.moves[: result.ticks * LETTERS_PER_TICK]
    # The blob knows nothing of fuel, so the replay has none either, and a level match is a draw in both.
    replay = Replay.of(setup, match.replay.participants, moves, result, forfeits=forfeits, limits=match.record.limits)
    return ChannelMatch(replay, steps, channel.settlement, forfeits)


def channel_steps(moves: bytes, silences: list[Silence]) -> Iterator[Step]:
    """The channel's moves for a replay's packed moves, as far as the first silence, which times out."""
    ticks = len(moves) // LETTERS_PER_TICK
    for tick in range(ticks + 1):
        silent = {silence.team for silence in silences if silence.tick == tick}
        letters = moves[tick * LETTERS_PER_TICK : (tick + 1) * LETTERS_PER_TICK]
        red, blue, salt = letters[:ANTS_PER_TEAM], letters[ANTS_PER_TEAM:], secrets.token_bytes(SALT_BYTES)
        if tick == ticks and not silent:
            return
        if Team.RED not in silent:
            yield commitment(RED_SEAT, tick, red, salt)
        if silent:
            yield None
            return
        yield blue
        yield red + salt
