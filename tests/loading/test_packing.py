import pytest

from foray.errors import ForayError
from foray.loading.bot_files import read_files
from foray.loading.bot_spec import BotSpec
from foray.loading.packing import pack


def unpacked(given, tmp_path):
    name, data = pack(BotSpec.parse(str(given)))
    (path := tmp_path / "server" / name).parent.mkdir(exist_ok=True)
    path.write_bytes(data)
    return name, read_files(BotSpec(path))


def test_a_bot_arrives_with_what_it_imports_and_nothing_else(tmp_path):
    (home := tmp_path / "home").mkdir()
    (home / "mine.py").write_text("import brain\nLOAD = 1\n")
    (home / "brain.py").write_bytes("# coding: latin-1\nNAME = 'é'\n".encode("latin-1"))
    (home / "diary.py").write_text("SECRET = 1\n")
    name, code = unpacked(f"{home / 'mine.py'}:LOAD=5", tmp_path)
    assert (name, sorted(code.files)) == ("mine.zip", ["bot.py", "brain.py"])
    assert "'é'" in code.files["brain.py"] and "LOAD = 5" in code.files["bot.py"]
    assert pack(BotSpec(home / "diary.py")) == ("diary.py", b"SECRET = 1\n")


def test_a_folder_brings_its_data_and_packs_the_same_each_time(tmp_path):
    (home := tmp_path / "home").mkdir()
    (home / "bot.py").write_text("open('weights.bin')\n")
    (home / "weights.bin").write_bytes(b"\xff\0")
    (home / ".env").write_text("TOKEN=1")
    assert unpacked(home, tmp_path)[1].data == {"weights.bin": b"\xff\0"}
    assert pack(BotSpec(home)) == pack(BotSpec(home))


def test_a_shipped_bot_is_refused():
    with pytest.raises(ForayError, match="shipped bot cannot be handed in"):
        pack(BotSpec.parse("queen"))
