"""The checker's search, on the games of parlour.c. test_twin.py has the faults that are planted in Python."""

import pytest

from foray.arcade.check.report import check_blob
from foray.arcade.referee import SeatRange
from tests.arcade.blobs import parlour
from tests.arcade.planted import IN_C


@pytest.mark.parametrize(("suffix", "seats", "code"), IN_C.values(), ids=IN_C)
def test_a_planted_fault_is_found_with_no_moves_given(suffix, seats, code):
    report = check_blob(parlour(), SeatRange(seats, seats), cfg_suffix=bytes.fromhex(suffix))
    assert code in {finding.code for finding in report.findings}
    assert not report.sound


@pytest.mark.parametrize(("game", "seats"), [(0, 2), (1, 2), (2, 3), (3, 3), (4, 3)])
def test_the_games_are_sound_without_their_faults(game, seats):
    report = check_blob(parlour(), SeatRange(seats, seats), cfg_suffix=bytes([game, 0]), strict=True, effort=0.05)
    assert (report.findings, report.sound) == ([], True)
