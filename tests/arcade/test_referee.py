import pytest

from foray.arcade.judge import Judge
from foray.arcade.position import Position
from foray.arcade.referee import (
    Basis,
    Cleared,
    DrawPolicy,
    Refused,
    SeatRange,
    Settlement,
    adopt,
    expire_dispute,
    open_channel,
    play_move,
    required_signers,
    settle,
)
from foray.errors import ForayError
from tests.arcade.blobs import race


def opened(fault, seats):
    judge = Judge(race(fault))
    return judge, open_channel(judge, SeatRange(2, 4), seats)


def test_a_channel_is_clamped_into_the_registered_range():
    assert [open_channel(Judge(race()), SeatRange(2, 3), asked).seats for asked in (1, 3, 9)] == [2, 3, 3]
    with pytest.raises(ForayError, match="2 to 4"):
        SeatRange(1, 2)


def test_only_the_seat_on_turn_moves_and_only_forward():
    judge, start = opened(None, 2)
    after = play_move(judge, start, 0, b"\x02")
    assert (after.whose_turn, after.turn_count) == (1, 1)
    assert isinstance(play_move(judge, start, 1, b"\x02"), Refused)
    assert isinstance(play_move(judge, start, 0, b"\x09"), Refused)
    assert adopt(judge, start, after.state) == after
    assert "must rise" in adopt(judge, after, after.state).reason


def test_nothing_happens_in_a_channel_that_has_not_opened():
    assert isinstance(play_move(Judge(race()), Position(2), 0, b"\x01"), Refused)
    assert isinstance(expire_dispute(Judge(race()), Position(2)), Refused)


@pytest.mark.parametrize(
    ("fault", "seats", "expected"),
    [
        (None, 2, Settlement((0, 10_000), Basis.WINNER)),
        ("level_timeout", 2, Settlement((5000, 5000), Basis.WEIGHTS)),
        ("level_timeout", 3, Settlement((3334, 3333, 3333), Basis.WEIGHTS)),
        ("bare_draw", 2, Settlement((0, 10_000), Basis.TIMEOUT)),
        ("weights_sum", 2, Settlement((0, 10_000), Basis.TIMEOUT)),
        ("only_skips", 2, Settlement((0, 10_000), Basis.TIMEOUT)),
    ],
)
def test_a_timeout_that_closes_the_channel(fault, seats, expected):
    assert expire_dispute(*opened(fault, seats)).settlement == expected


def test_a_bare_draw_among_three_only_clears_the_dispute():
    assert expire_dispute(*opened("bare_draw", 3)) == Cleared()


def test_a_rejected_timeout_closes_two_seats_and_stays_pending_for_three():
    outcomes = []
    for seats in (2, 3):
        judge, position = opened("rejects_late_timeout", seats)
        for step in (3, 3, 3, 1):
            position = play_move(judge, position, position.whose_turn, bytes([step]))
        outcomes.append(expire_dispute(judge, position))
    assert outcomes[0].settlement == Settlement((0, 10_000), Basis.TIMEOUT)
    assert isinstance(outcomes[1], Refused)


def test_ejected_seats_stop_signing():
    judge, position = opened(None, 4)
    for signers in ([1, 2, 3], [2, 3]):
        position = expire_dispute(judge, position).position
        assert required_signers(position) == signers
    assert expire_dispute(judge, position).settlement.shares == (0, 0, 0, 10_000)


@pytest.mark.parametrize(
    ("winner", "weights", "shares", "operator"),
    [
        (0, (2500, 7500), (2500, 7500), 0),
        (0, (2500, 7501), (10_000, 0), 0),
        (-2, None, (0, 0), 10_000),
        (-2, (5000, 5000), (5000, 5000), 0),
        (-1, None, (5000, 5000), 0),
        (2, None, (5000, 5000), 0),
    ],
)
def test_weights_outrank_the_winner_and_the_draw_policy(winner, weights, shares, operator):
    settlement = settle(Position(2, is_finished=True, winner=winner, weights=weights), DrawPolicy.OPERATOR)
    assert (settlement.shares, settlement.operator) == (shares, operator)
