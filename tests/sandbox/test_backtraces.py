"""A trap in a module that has names says where it happened."""

import pytest

import foray
from foray.sandbox.rewriting.encoding import sized
from foray.sandbox.rewriting.names import readable
from tests.sandbox.test_fuel import MILLION, record_of
from tests.wat import ANSWER, bot, save

UNREACHABLE = "wasm trap: wasm `unreachable` instruction executed"


def chain(*names, last="unreachable"):
    """Functions that each call the next. The first is function 0."""
    bodies = [f"(call {index})" for index in range(1, len(names))] + [last]
    return "".join(f'(func (@name "{name}") {body})' for name, body in zip(names, bodies, strict=True))


def detail(wasm):
    (forfeit,) = record_of(wasm, 50 * MILLION).forfeits
    assert forfeit.reason == "trap"
    return forfeit.detail.splitlines()


def test_the_innermost_function_comes_first_but_not_those_that_only_stop(engine):
    functions = chain("plan", "f", "_ZN4core9panicking5panic17h0123456789abcdefE", "abort")
    assert detail(bot(f"(call 0) {ANSWER}", extra=functions)) == [UNREACHABLE, "  in f", "  in plan", "  in function 5"]


def test_a_bots_own_message_keeps_its_backtrace():
    extra = chain("plan") + '(func (export "foray_log") (result i64) (global.get $log))'
    assert detail(bot(f"(call 0) {ANSWER}", extra=extra, log=b"\x1fno route"))[:2] == ["no route", "  in plan"]


def test_a_backtrace_is_short():
    assert detail(bot(f"(call 0) {ANSWER}", extra=chain("dig", last="(call 0)"))) == [
        "wasm trap: call stack exhausted",
        "  in dig, which calls itself",
    ]
    lines = detail(bot(f"(call 0) {ANSWER}", extra=chain(*(f"f{index}" for index in range(50)))))
    assert lines[1:] == [f"  in f{index}" for index in range(49, 39, -1)] + ["  ..."]


def test_a_module_without_names_has_none():
    assert detail(bot("unreachable")) == [UNREACHABLE]


def test_names_are_only_text(engine):
    names = ["wasm trap: interrupt", r"a\0aCaused by:\0a\1b[31m\e2\80\ae", "n" * 90_000]
    assert detail(bot(f"(call 0) {ANSWER}", extra=chain(*names)))[:4] == [
        UNREACHABLE,
        f"  in {'n' * 97}...",
        "  in a?Caused by:??[31m?",
        "  in wasm trap: interrupt",
    ]


@pytest.mark.parametrize("content", [b"", b"\x01", b"\x01\x7f\xff\xff\xff\xff\x0f\x7f\x01a", b"\x00\xff\xff\x7f"])
def test_a_damaged_name_section_is_ignored(content):
    assert detail(bytes(bot("unreachable")) + b"\0" + sized(sized(b"name") + content)) == [UNREACHABLE]


def test_names_stay_out_of_the_replay(tmp_path):
    path = save(tmp_path, "red", f"(call 0) {ANSWER}", extra=chain("secret_plan"))
    match = foray.play(path, path)
    match.replay.save(tmp_path / "replay.json")
    assert "secret_plan" in match.record.forfeits[0].detail
    assert "secret_plan" not in (tmp_path / "replay.json").read_text()


@pytest.mark.parametrize(
    ("symbol", "name"),
    [
        ("_ZN3bot5Raids4plan17h5f0e1d2c3b4a6978E", "bot::Raids::plan"),
        ("_ZN39_$LT$bot..Raids$u20$as$u20$sdk..Bot$GT$4tick17h5f0e1d2c3b4a6978E", "<bot::Raids as sdk::Bot>::tick"),
        ("_RNvNtCs4fqI2P2rA04_4core9panicking18panic_bounds_check", "core::panicking::panic_bounds_check"),
        ("_RNvCs1a2B3c_7___rustc17rust_begin_unwind", "__rustc::rust_begin_unwind"),
        ("_ZNK4Maze5routeE4Tile", "Maze::route"),
        ("Maze::route(Tile) const", "Maze::route(Tile) const"),
        ("main.tick", "main.tick"),
    ],
)
def test_mangled_names_are_made_readable(symbol, name):
    assert readable(symbol) == name
