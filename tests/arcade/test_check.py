import hashlib
from functools import partial

import pytest

from foray.arcade.blob import Blob
from foray.arcade.check import lifetime
from foray.arcade.check import report as reporting
from foray.arcade.check.findings import CATALOGUE
from foray.arcade.judge import Judge
from foray.arcade.referee import SeatRange
from foray.arcade.run import Channel
from foray.arcade.script import Script, read_script
from foray.errors import ForayError
from tests.arcade.blobs import EXAMPLES, harvest, race, tally, tally_with

check_blob = partial(reporting.check_blob, effort=0.05)

ONES = [b"\x01"] * 12

# Each fault of race.c, the seats that it is checked for, and exactly what is found.
ERRORS = [
    ("alloc_zero", 2, "alloc-zero"),
    ("alloc_small", 2, "alloc"),
    ("no_one_seat", 2, "seat-count"),
    ("no_four_seats", 4, "seat-count"),
    ("needs_seed", 2, "empty-cfg"),
    ("needs_suffix", 2, "empty-cfg"),
    ("needs_bare_seed", 2, "bare-seed"),
    ("needs_magic", 2, "cfg"),
    ("one_seat_turn", 2, "one-seat"),
    ("one_seat_invalid", 2, "one-seat"),
    ("refuses_own", 2, "own-state"),
    ("no_echo", 2, "participant-echo"),
    ("takes_truncated", 2, "truncated modes-differ"),
    ("takes_trailing", 2, "trailing-bytes"),
    ("traps_when_short", 2, "trap"),
    ("traps_on_move", 2, "trap leak"),  # Each trap loses a frame of the stack.
    ("unchecked_handle", 2, "bad-handle"),
    ("trapping_handle", 2, "bad-handle"),
    ("stub_free", 2, "free"),
    ("frees_only_large", 2, "free"),
    ("stub_release", 2, "release"),
    ("release_keeps_memory", 2, "release"),
    ("leaks_on_reject", 2, "leak"),
    ("remembers", 2, "modes-differ"),
    ("one_state", 2, "modes-differ"),
    ("borrows_input", 2, "modes-differ"),
    ("count_stands", 2, "turn-count"),
    ("outgrows_buffer", 2, "bad-answer"),
    ("turn_when_finished", 2, "finished-turn"),
    ("winner_from_one", 2, "winner timeout-draw"),
    ("weights_sum", 2, "weights timeout-draw"),
    ("weights_length", 2, "weights"),
    ("bare_draw", 2, "timeout-draw"),
    ("bare_draw", 3, "timeout-stalls"),
    ("timeout_changes_nothing", 3, "timeout-stalls"),
    ("rejects_late_timeout", 3, "timeout-rejected"),
    ("timeout_resets_count", 3, "timeout-turn-count"),
    ("wedge_after_timeout", 3, "wedge"),
    ("wedge_after_two", 4, "wedge"),
    ("turn_to_ejected", 3, "ejected-turn"),
    ("drops_mask", 3, "mask-dropped"),
    ("endless", 2, "out-of-fuel"),
    ("nearly_all_fuel", 2, "fuel-margin"),
]
WARNINGS = [
    ("much_fuel", 2, "fuel-headroom"),
    ("moves_in_place", 2, "handle-changed"),
    ("traps_when_forged", 2, "forged-trap"),
    ("no_outcome", 2, "no-outcome"),
    ("only_skips", 2, "timeout-unfinished"),
    ("ejects_by_move", 2, "mask-invented"),
    ("any_seat", 2, "out-of-turn"),
]
FOUND_BELOW = (
    "gate signature extra-export debug-section sidecar no-mask moves-unused untested no-move dead-end bad-offer"
)


def one_script(steps):
    return [Script("the moves", steps)]


def codes(report):
    return {finding.code for finding in report.findings}


@pytest.mark.parametrize(("fault", "seats", "expected"), ERRORS + WARNINGS)
def test_each_fault_is_found_with_no_moves_given(fault, seats, expected):
    report = check_blob(race(fault), SeatRange(seats, seats))
    assert codes(report) == set(expected.split())
    assert report.sound == ((fault, seats, expected) in WARNINGS)


def test_every_finding_has_a_faulty_blob():
    assert set(" ".join([FOUND_BELOW, *(case[2] for case in ERRORS + WARNINGS)]).split()) == set(CATALOGUE)


@pytest.mark.parametrize(
    ("make", "seats"),
    [
        (race, (2, 4)),
        (lambda: race("level_timeout"), (2, 4)),
        (lambda: race("only_skips"), (3, 3)),
        (lambda: race("ring"), (2, 2)),
        (tally, (2, 2)),
    ],
)
def test_sound_blobs_in_c_and_wat_have_no_findings(make, seats):
    report = check_blob(make(), SeatRange(*seats), scripts=one_script(ONES[:4]), strict=True)
    assert report.findings == []
    assert all(each.steps_accepted == 4 and each.finished for each in report.coverage)


def test_the_example_is_sound():
    report = check_blob(
        harvest(), SeatRange(2, 4), scripts=one_script(read_script(EXAMPLES / "harvest.moves")), strict=True
    )
    assert report.findings == []
    assert [each.steps_accepted for each in report.coverage] == [5, 13, 13]


def test_the_steps_of_a_finding_lead_to_it():
    [finding] = check_blob(race("wedge_after_two"), SeatRange(4, 4), scripts=one_script(ONES)).findings
    channel = Channel.open(Judge(race("wedge_after_two")), finding.seats)
    for step in finding.steps:
        channel.take(None if step == "timeout" else bytes.fromhex(step))
    assert not channel.position.has_turn
    assert not channel.position.is_finished


def test_a_game_that_goes_on_without_a_mask_gets_a_warning():
    blob = Blob(race("only_skips").wasm.replace(b"arcade_ejected_mask", b"a_helper_of_our_own"))
    report = check_blob(blob, SeatRange(3, 3), helpers=["a_helper_of_our_own"], strict=True)
    assert (codes(report), report.sound) == ({"no-mask"}, True)


def test_moves_that_are_never_accepted_get_a_warning():
    assert codes(check_blob(tally(), scripts=one_script([b"\x01", b"\x02"]))) == {"moves-unused"}


def test_every_script_counts_and_each_that_is_cut_short_is_named():
    scripts = [Script("short.txt", [b"\x01", b"\x02"]), Script("whole.txt", ONES[:4])]
    for order in (scripts, scripts[::-1]):
        report = check_blob(tally(), scripts=order)
        assert report.coverage[0].steps_accepted == 4
        assert [each.detail for each in report.findings] == [
            "no seat count accepts more than 1 of the 2 steps of short.txt"
        ]


@pytest.mark.parametrize("strict", [False, True])
def test_a_seat_count_that_only_timeouts_finish_is_untested(strict, monkeypatch):
    # The count in a race that never ends wraps at 256, which would be an error of its own.
    monkeypatch.setattr("foray.arcade.check.exploring.LONG_GAME_WORK", 1000)
    monkeypatch.setattr("foray.arcade.check.exploring.GAME_STEPS", 20)
    report = check_blob(race("three_never_end"), SeatRange(2, 4), strict=strict, effort=0.02)
    assert [(each.is_tested, each.finished > 0) for each in report.coverage] == [
        (True, True),
        (False, True),
        (True, True),
    ]
    assert (codes(report), report.sound, report.passes) == ({"untested"}, False, not strict)


def test_a_position_with_no_move_is_a_doubt_and_with_offers_an_error():
    guessed, offered = check_blob(race("no_move_at_ten")), check_blob(race("no_move_at_ten", offers=True))
    assert (codes(guessed), guessed.sound, guessed.passes) == ({"no-move"}, False, True)
    assert (codes(offered), offered.passes) == ({"dead-end"}, False)


def test_offers_may_come_from_the_blob_or_from_another_build():
    assert check_blob(race(offers=True), strict=True).findings == []
    assert codes(check_blob(race(), offers=race("offers_seven", offers=True))) == {"bad-offer"}
    with pytest.raises(ForayError, match="does not export `arcade_legal_moves`"):
        check_blob(race(), offers=tally())


@pytest.mark.parametrize(
    ("fault", "given", "expected"),
    [
        ("needs_suffix", {"cfg_suffix": b"\x01"}, ""),
        ("needs_suffix", {"cfg": b"seed\x01"}, ""),
        ("needs_seed", {"cfg": b"seed"}, "empty-cfg"),
        ("needs_bare_seed", {"cfg": b"seed"}, "bare-seed"),
        ("needs_bare_seed", {"cfg_suffix": b"\x01"}, "bare-seed"),
        ("needs_magic", {"cfg_suffix": b"\x01"}, "cfg"),
        ("needs_magic", {"cfg_suffix": bytes(16)}, ""),
        ("rejects_high_seeds", {"cfg_suffix": b"\x01"}, "cfg"),
    ],
)
def test_the_cfg_is_tried_as_the_host_builds_it(fault, given, expected):
    assert codes(check_blob(race(fault), **given)) == set(expected.split())


def test_the_templates_helper_is_allowed():
    assert check_blob(tally_with('(func (export "arcade_scripted_move"))'), strict=True).findings == []


def test_extra_exports_fail_only_when_strict():
    blob = tally_with('(func (export "helper"))')
    assert (codes(check_blob(blob)), check_blob(blob).sound) == ({"extra-export"}, True)
    assert not check_blob(blob, strict=True).sound
    assert check_blob(blob, strict=True, helpers=["helper"]).exports.helpers == ["helper"]


def test_a_wrong_signature_passes_the_gate_and_fails_the_check():
    report = check_blob(tally('"arcade_free") (param i32 i32)', '"arcade_free") (param i32)'))
    assert (report.passes_gate, report.sound, codes(report)) == (True, False, {"signature"})


def test_what_the_gate_refuses_is_not_run():
    report = check_blob(tally_with('(import "env" "now" (func))'))
    assert (codes(report), report.coverage) == ({"gate"}, [])


def test_debug_sections_fail_and_others_do_not():
    assert codes(check_blob(Blob(tally().wasm + b"\0\x0c\x0b.debug_info"))) == {"debug-section"}
    assert check_blob(Blob(tally().wasm + b"\0\x0a\x09producers")).sound


def test_the_sidecar_must_hold_the_hash():
    digest = hashlib.sha256(tally().wasm).hexdigest()
    assert check_blob(tally(), sidecar=f"{digest.upper()}  rules.wasm\r\n").sound
    assert codes(check_blob(tally(), sidecar="0" * 64)) == {"sidecar"}


@pytest.mark.parametrize(
    ("kibibytes", "leaks"),
    [([0, 2, 2, 4, 4, 3], False), ([0, 2, 2, 4, 4, 10, 10, 28], True), ([0, 20, 20, 80], True)],
    ids=["wandering", "slow", "fast"],
)
def test_memory_that_only_wanders_is_no_leak(monkeypatch, kibibytes, leaks):
    """Each stage looks at the memory before and after a few rounds."""
    looks, judge = iter(kibibytes), Judge(tally())
    monkeypatch.setattr(lifetime, "_memory_in_use", lambda instance: (0, 0, next(looks) * 1024))

    def dear_round(judge):
        judge.meter.calls += lifetime.CALL_BUDGET // 100

    assert (lifetime._Repetition(judge, dear_round)._growth() is not None) is leaks
