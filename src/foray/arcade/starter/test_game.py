from game import Game

from foray.arcade.kit import decode, encode


def test_whoever_takes_the_last_stick_wins():
    game = Game.start(2, b"")
    for _ in range(7):
        assert game.play(b"\x03")
    assert game.is_finished()
    assert game.winner() == 0


def test_four_sticks_are_too_many():
    assert not Game.start(2, b"").play(b"\x04")


def test_a_game_survives_its_encoding():
    game = Game.start(2, b"")
    game.play(b"\x02")
    assert decode(Game.read, 2, encode(game)) == game
