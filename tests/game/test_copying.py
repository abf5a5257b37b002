"""A copy of a state keeps every field, and playing on either leaves the other as it was."""

from copy import deepcopy
from dataclasses import fields, is_dataclass
from itertools import count

import pytest

from foray.game.action import Action
from foray.game.basics import Dir, Team
from foray.game.copying import copied
from foray.game.outcome import Ending
from foray.game.picture import read_picture
from foray.game.rules import Rules
from foray.game.tick import play_tick


def changing_parts(thing):
    """Every list, bytearray and mutable dataclass that a state leads to."""
    if is_dataclass(thing) and not thing.__dataclass_params__.frozen:
        yield thing
        for field in fields(thing):
            yield from changing_parts(getattr(thing, field.name))
    elif isinstance(thing, list | tuple | bytearray):
        yield from [] if isinstance(thing, tuple) else [thing]
        for item in thing:
            yield from changing_parts(item)


def plain_fields(part):
    """What a part holds itself. The parts that it leads to are compared in their turn."""
    values = [getattr(part, field.name) for field in fields(part)] if is_dataclass(part) else list(part)
    return [type(value) if any(changing_parts(value)) else value for value in values]


def fixtures(state):
    return state.seeds, state.large_seeds, state.jelly


def test_a_copy_keeps_every_field_and_shares_only_the_fixtures():
    state = read_picture("RoO*axO*oB").position(Rules(), {}, {})
    state.pick_up_large_seed(0, state.blue.ants[2])
    state.end(Ending.FORFEIT, Team.RED)
    # Every number gets a value of its own, so a field that is added later and not copied is caught too.
    numbers = count(1000)
    for part in filter(is_dataclass, changing_parts(state)):
        for field in fields(part):
            if type(getattr(part, field.name)) is int and field.name != "id":
                setattr(part, field.name, next(numbers))

    copy = copied(state)

    for original, duplicate in zip(changing_parts(state), changing_parts(copy), strict=True):
        assert original is not duplicate or any(original is shared for shared in fixtures(state))
        assert plain_fields(original) == plain_fields(duplicate)
    assert copy.large_seeds[0].is_held_by(copy.blue.ants[2])


@pytest.mark.parametrize("eater", [0, 1])
def test_seeds_that_one_of_two_copies_eats_stay_in_the_other(eater):
    state = read_picture("R..aoo.B").position(Rules(), {}, {})
    states = [state, copied(state)]
    play_tick(states[eater], Action(Dir.E), Action())
    later = copied(states[eater])
    play_tick(states[eater], Action(Dir.E), Action())
    assert [len(each.seed_cells()) for each in (states[1 - eater], later, states[eater])] == [2, 1, 0]


@pytest.mark.parametrize("player", [0, 1])
@pytest.mark.parametrize(
    ("picture", "move"),
    [("R..aO..B", Dir.E), ("R..a*..B", Dir.E), ("RO.....B", Dir.STOP), ("R.aO...B", Dir.E)],
    ids=["picked up", "jelly eaten", "drifted", "stood on"],
)
def test_no_change_to_a_fixture_shows_in_a_copy(player, picture, move):
    rules = Rules(large_seed_drift_ticks=1 if move is Dir.STOP else 300, large_seed_recall_min_steps=0)
    state = read_picture(picture).position(rules, {}, {})
    states, before = [state, copied(state)], deepcopy(fixtures(state))
    play_tick(states[player], Action(move), Action())
    assert fixtures(states[player]) != before
    assert fixtures(states[1 - player]) == before


def test_a_copy_records_no_events():
    state = read_picture("R..B").position(Rules(), {}, {})
    state.events = []
    assert copied(state).events is None
