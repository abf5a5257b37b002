"""`foray serve`, `foray admin` and `foray submit`, as processes."""

import csv
import io
import json
import os
import re
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest

from tests import wat
from tests.processes import are_gone, descendants
from tests.server.serving import eventually, foray, served
from tools.served import FORAY, Served

SMALL = "[matches]\nmax_ticks = 20\n[ladder]\nmatches = 8\nshipped_bots = ['random']\n[limits]\nupload_mib = 1\n"


def new_contest(folder, settings=SMALL):
    folder.mkdir()
    (folder / "contest.toml").write_text(settings)
    return folder


def ask(address, path, token=None, body=None, **headers):
    with closing(HTTPConnection(urlsplit(address).netloc, timeout=600)) as connection:
        headers |= {"Authorization": f"Bearer {token}"} if token else {}
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        return response.status, response.read().decode(), response.headers


def invite(folder, name):
    return json.loads(foray("admin", folder, "invite", name, "--json").stdout)


def test_a_team_is_invited_hands_in_bots_and_is_rated(tmp_path):
    folder = new_contest(tmp_path / "contest")
    (good := tmp_path / "bot.wasm").write_bytes(wat.bot())
    (bad := tmp_path / "bad.py").write_text("def tick(world):\n    raise ValueError('\\x1b[2Joops')\n")
    (large := tmp_path / "large.wasm").write_bytes(bytes(2 << 20))
    with served(folder, "--jobs", "1") as server:
        assert server.address.startswith("http://127.0.0.1:")
        invited = invite(folder, "Ants")
        assert ask(server.address, invited["link"].removeprefix(server.address))[0] == 200
        to = "--to", server.address, "--token", invited["token"]
        verdict = json.loads(foray("submit", good, *to, "--json").stdout)
        assert (verdict["accepted"], verdict["version"], verdict["plays_as"]) == (True, 1, "wasm")
        told = foray("submit", bad, *to, status=1).stdout
        assert "version 2 is rejected, and version 1 plays on" in told and "oops" in told and "\x1b" not in told
        refused = json.loads(foray("submit", large, *to, "--json", status=1).stdout)
        assert (refused["accepted"], "limit of 1 MiB" in refused["problem"]) == (False, True)

        def rated():
            standings = json.loads(ask(server.address, "/api/standings", invited["token"])[1])
            return all(row["rating"] for row in standings["standings"]) and standings["matches"] and standings

        standings = eventually(rated)
        offline = foray("tournament", good, "random", "--mazes=1", "--max-ticks=20", "--out", tmp_path / "t", "--json")
        offline = json.loads(offline.stdout)
        assert (list(standings), list(standings["standings"][0])) == (list(offline), list(offline["standings"][0]))
        assert {row["name"] for row in standings["standings"]} == {"Ants", "random"}
        assert ask(server.address, "/api/standings")[0] == 401
        assert ask(server.address, "/sign-in/", Host="evil.example.org")[0] == 400
        assert "being served already" in foray("serve", folder, "--port", 0, status=1).stderr
        foray("admin", folder, "revoke", "ants")
        assert "revoked" in foray("submit", good, *to, status=1).stderr
        children = psutil.Process(server.process.pid).children(recursive=True)
    eventually(lambda: are_gone(children))
    foray("admin", folder, "backup", tmp_path / "backup")
    foray("admin", tmp_path / "restored", "restore", tmp_path / "backup")
    foray("admin", tmp_path / "restored", "export", tmp_path / "site")
    assert "Ants" in (tmp_path / "site" / "index.html").read_text("utf-8")
    assert "no marks until" in foray("admin", folder, "marks", status=1).stderr


def test_a_class_uploads_at_one_moment_from_one_address_and_all_is_kept(tmp_path):
    folder = new_contest(tmp_path / "contest", SMALL + "uploads_per_hour = 50\n")
    tokens = [invite(folder, name)["token"] for name in "abc"]
    with served(folder, "--jobs", "1") as server, ThreadPoolExecutor(150) as threads:

        def upload(number):
            status, body, _ = ask(server.address, "/api/submissions?name=a.zip", tokens[number % 3], b"%d" % number)
            return status, json.loads(body).get("version")

        assert sorted(threads.map(upload, range(150))) == sorted([(201, number + 1) for number in range(50)] * 3)
        assert len(list(folder.glob("uploads/*/bot.zip"))) == 150
        broken = eventually(lambda: json.loads(ask(server.address, "/api/submissions/1", tokens[0])[1])["problem"])
        assert "cannot be unpacked" in broken and str(folder) not in broken


def test_an_upload_that_cannot_even_wait_on_the_disk_is_answered(tmp_path):
    folder = new_contest(tmp_path / "contest", SMALL.replace("upload_mib = 1", "upload_mib = 32"))
    token = invite(folder, "Ants")["token"]
    with closing(Served(folder, "--jobs", 1)) as server:
        # The work must not inherit the limit, since it writes to the cache.
        eventually(lambda: descendants(server.process, "foray.server.work.process"))
        server.process.rlimit(psutil.RLIMIT_FSIZE, (16 << 20, 16 << 20))
        status, answer, _ = ask(server.address, "/api/submissions?name=a.wasm", token, bytes(20 << 20))
        assert (status, "disk is full" in json.loads(answer)["error"]) == (507, True)
        assert server.api("submissions?name=a.wasm", token, bytes(2 << 20))["version"] == 1


def test_behind_tls_the_deployment_check_is_clean_and_cookies_are_secure(tmp_path):
    folder = new_contest(tmp_path / "contest")
    assert "https://" in foray("admin", folder, "check", status=1).stderr
    (folder / "contest.toml").write_text(SMALL + "[server]\nurl = 'https://Contest.example.org'\n")
    assert "finds nothing" in foray("admin", folder, "check").stdout
    with served(folder, "--jobs", "1") as server:
        link = re.fullmatch(r"https://Contest.example.org(/welcome/\S+)", server.first_link())[1]
        status, page, headers = ask(server.address, link, Host="contest.example.org")
        assert (status, "Secure" in headers["Set-Cookie"], "Strict-Transport-Security" in headers) == (200, True, True)
        proof = re.search(r'csrfmiddlewaretoken" value="(\w+)', page)[1]
        # As a proxy that does not pass the host's name on would send it.
        sent = {"Cookie": headers["Set-Cookie"].partition(";")[0], "Origin": "https://contest.example.org"}
        sent["Content-Type"] = "application/x-www-form-urlencoded"
        status, _, headers = ask(
            server.address, link, body=f"csrfmiddlewaretoken={proof}&password=six+legs+good", **sent
        )
        assert (status, headers["Location"]) == (302, "/organiser/")
        assert all("Secure" in cookie for cookie in headers.get_all("Set-Cookie"))
    with served(folder, "--jobs", "1") as server:
        assert ask(server.address, "/sign-in/")[0] == 200
    assert "welcome" not in server.printed


def test_a_roster_and_lost_passwords_need_no_server(tmp_path):
    (roster := tmp_path / "class.csv").write_text("name,email\nÉva,eva@example.org\n", "utf-8")
    folder = tmp_path / "contest"
    assert "holds no contest" in foray("admin", folder, "link", "eva@example.org", status=1).stderr
    (row,) = csv.DictReader(io.StringIO(foray("admin", folder, "roster", roster).stdout.lstrip("\ufeff")))
    assert (row["name"], "/welcome/" in row["link"]) == ("Éva", True)
    assert invite(folder, "EVA@example.org")["team"] == row["team"]
    assert "@" not in invite(folder, "bo@example.org")["team"]
    roster.write_text("name,email\n\x1b[2JCy,cy@example.org\n", "utf-8")
    screen, terminal = os.openpty()
    with os.fdopen(screen, "rb", 0) as shown, os.fdopen(terminal, "wb") as output:
        subprocess.run([*FORAY, "admin", folder, "roster", roster], stdout=output, check=True)
        lines = iter(shown.readline, b"")
        assert next(line for line in lines if b"cy@" in line).startswith(b"\\x1b[2JCy")
    assert "nobody signs in as" in foray("admin", folder, "link", "tutor", status=1).stderr
    assert "/welcome/" in foray("admin", folder, "link", "tutor", "--organiser").stdout


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("titel = 'x'", "unknown field `titel`"),
        ("[matches]\nmaps = ['nowhere.toml']", "nowhere.toml"),
        ("", "cannot listen"),
    ],
)
def test_a_server_that_cannot_start_says_why_in_a_line(tmp_path, settings, cause):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = 0 if settings else taken.getsockname()[1]
        said = foray("serve", new_contest(tmp_path / "contest", settings), "--port", port, status=1).stderr
    assert cause in said and said.count("\n") == 1
