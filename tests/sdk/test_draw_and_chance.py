import json

import pytest

from foray.sdk import Random, draw


def test_marks_are_json_lines_and_only_while_a_host_watches(capsys, monkeypatch):
    monkeypatch.setattr(draw, "_watched", False)
    draw.tile((1, 2))
    assert capsys.readouterr().out == ""
    draw.set_watched(True)
    text = 'a "b"\\\n\x1eé'
    draw.label((1, 2), text, "red")
    line = capsys.readouterr().out
    assert (line[0], line.count("\n")) == (draw.MARK, 1)
    assert json.loads(line[1:]) == {"kind": "label", "tiles": [[1, 2]], "colour": "red", "text": text}


def test_random_numbers_cover_their_range_and_follow_the_seed():
    dice = Random(7)
    assert {dice.randint(-1, 2) for _ in range(100)} == {-1, 0, 1, 2}
    assert sum(dice.random() for _ in range(1000)) == pytest.approx(500, abs=30)
    assert Random(1).random() == Random(1).random() != Random(2).random()
    with pytest.raises(IndexError):
        dice.choice([])
