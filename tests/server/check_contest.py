"""A whole contest in Chromium, from the first link to the marks. FORAY_PICTURES=DIR keeps a picture of each page."""

import csv
import io
import os
import re
import time
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from foray.manual.starter import starter_files
from tests.server.serving import foray, served
from tests.server.visitors import unpacked

DESKTOP, PHONE = {"width": 1360, "height": 860}, {"width": 375, "height": 740}
PATIENCE_MS = 600_000
SETTINGS = """
[matches]
max_ticks = 300
[ladder]
matches = 10
shipped_bots = ["random", "greedy-raider", "border-soldier"]
[final]
mazes = 1
knockout_mazes = 1
"""
ROSTER = """Name,Email,Team,Section
Éva Kovács,eva@example.org,Leafcutters,A
Bo Lind,bo@example.org,Nimble Carpenters,B
No Show,no@example.org,Copper Harvesters,B
"""
STARTER = starter_files("python")["bot.py"].decode()
TALKER = STARTER.replace("    first, second, third =", "    print('EVA THINKS')\n    first, second, third =")
IDLE = """from foray.sdk import Action, Dir

def tick(world):
    print('BO THINKS')
    return Action(Dir.STOP, Dir.STOP, Dir.STOP)
"""
BROKEN = "def tick(world):\n    raise ValueError('<b>oops')\n"
ODD_NAME = "<b>Bo's</b> " + "W" * 40
COMPLAINTS = []


class Site:
    def __init__(self, browser, address):
        self.browser, self.address = browser, address

    def open(self, address):
        """A page in a browser of its own."""
        page = self.browser.new_page(viewport=DESKTOP, reduced_motion="reduce", base_url=self.address)
        page.context.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: COMPLAINTS.append(str(error)))
        page.on("console", lambda said: "Content Security" in said.text and COMPLAINTS.append(said.text))
        page.on("request", self._stays_here)
        page.on("response", self._is_no_fault)
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(address)
        return page

    def _stays_here(self, request):
        if not request.url.startswith((self.address, "data:", "blob:", "file:")):
            COMPLAINTS.append(request.url)

    def _is_no_fault(self, response):
        if response.status >= 500 or (response.status >= 400 and "/static/" in response.url):
            COMPLAINTS.append(f"{response.status} {response.url}")


def look(page, name):
    """At both sizes, nothing sticks out at the side."""
    page.wait_for_load_state()
    for label, size in (("phone", PHONE), ("desktop", DESKTOP)):
        page.set_viewport_size(size)
        # The viewer and the editor fit themselves to a new size a moment later.
        deadline = time.monotonic() + 60
        while page.evaluate("document.documentElement.scrollWidth") > size["width"]:
            assert time.monotonic() < deadline, f"{name} is too wide for a {label}"
            page.wait_for_timeout(100)
        if folder := os.environ.get("FORAY_PICTURES"):
            page.screenshot(path=Path(folder) / f"{name}-{label}.png", full_page=name != "guide")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()
    page.wait_for_load_state()


def sees(page, text):
    expect(page.get_by_text(text).first).to_be_visible(timeout=PATIENCE_MS)


def choose_password(page):
    page.get_by_label("Choose a password").fill("six legs good")
    press(page, "Set the password")
    sees(page, "Sign out")


def upload(page, name, data):
    page.locator("[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})
    page.get_by_role("button", name=re.compile("^(Upload|Import)$")).dblclick()


def download(page, control):
    with page.expect_download() as coming:
        control.click()
    return Path(coming.value.path()).read_text("utf-8-sig")


def rows_of(sheet):
    return {row["sign-in name"]: row for row in csv.DictReader(io.StringIO(sheet))}


def type_bot(page, source):
    page.locator("#editor .ace_line").first.wait_for()
    page.locator("#editor").click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(source)


def logs_in(page):
    """All that the viewer in the page's frame was sent."""
    return unpacked(page.request.get(page.locator("#viewer[src]:visible").get_attribute("src")).text())


def set_up(site, link):
    boss = site.open(link)
    look(boss, "welcome")
    choose_password(boss)
    look(boss, "overview-empty")
    follow(boss, "Settings")
    boss.get_by_label("Title").fill("Spring ant cup")
    boss.get_by_label("Time zone").fill("Europe/Paris")
    boss.get_by_label("Deadline").fill("2099-05-17T17:00")
    boss.get_by_label("Code for joining").fill("anthill")
    boss.get_by_label("Team size").fill("2")
    press(boss, "Save")
    sees(boss, "The settings are saved")
    look(boss, "settings")
    follow(boss, "People")
    upload(boss, "class.csv", ROSTER.encode("utf-8-sig"))
    sees(boss, "3 people have no password yet")
    look(boss, "people")
    links = rows_of(download(boss, boss.get_by_role("button", name="Download the invitations")))
    follow(boss, "no@example.org")
    look(boss, "person")
    press(boss, "Make a new link")
    sees(boss, "It works once")
    look(boss, "link")
    follow(boss, "Teams")
    boss.get_by_label("Its public name").fill("Staff")
    press(boss, "Add")
    upload(boss, "staff.py", IDLE.replace("BO", "STAFF").encode())
    sees(boss, "Accepted.")
    return boss, links


def write_in_the_editor(site, link):
    eva = site.open(link)
    choose_password(eva)
    look(eva, "bot-empty")
    follow(eva, "Editor")
    type_bot(eva, BROKEN)
    press(eva, "Run")
    expect(eva.locator("#error")).to_contain_text("<b>oops", timeout=PATIENCE_MS)
    type_bot(eva, TALKER)
    sees(eva, "Your draft is saved")
    eva.reload()
    sees(eva, "This is your draft")
    press(eva, "Run")
    viewer = eva.frame_locator("#viewer[src]")
    expect(viewer.get_by_text("EVA THINKS").first).to_be_attached(timeout=PATIENCE_MS)
    expect(eva.locator("#printed")).to_contain_text("0  EVA THINKS")
    look(eva, "editor")
    press(eva, "Submit")
    sees(eva, "It plays as compiled Python")
    look(eva, "version")
    follow(eva, "Bot")
    upload(eva, "second.py", BROKEN.encode())
    sees(eva, "Version 1 plays on")
    expect(eva.locator("#verdict")).to_contain_text("<b>oops")
    look(eva, "version-rejected")
    return eva


def upload_and_restore(site, link):
    bo = site.open(link)
    choose_password(bo)
    upload(bo, "idle.py", IDLE.encode())
    sees(bo, "Accepted.")
    follow(bo, "Bot")
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as files:
        files.writestr("mine/bot.py", IDLE + "eval('1')\n")
    upload(bo, "mine.zip", archive.getvalue())
    sees(bo, "It could not be compiled")
    look(bo, "version-plain")
    follow(bo, "Bot")
    follow(bo, "Version 1")
    assert download(bo, bo.get_by_role("link", name="Download")) == IDLE
    press(bo, "Restore")
    sees(bo, "Version 3")
    sees(bo, "Accepted.")
    follow(bo, "Team")
    bo.get_by_label("Public name").fill(ODD_NAME)
    press(bo, "Rename")
    sees(bo, f"now named {ODD_NAME}")
    return bo


def join_and_copy(site, folder):
    cy = site.open("/")
    look(cy, "sign-in")
    follow(cy, "Join")
    look(cy, "join")
    typed = {"contest's code": "anthill", "Your name": "Cy Roe", "Sign-in name": "cy", "public name": "Copycats"}
    for label, text in (typed | {"Choose a password": "six legs good"}).items():
        cy.get_by_label(label).fill(text)
    press(cy, "Join")
    follow(cy, "Team")
    press(cy, "Make a token")
    token = cy.locator("#token").inner_text()
    look(cy, "team-settings")
    (folder / "bot.py").write_text("from foray.bots.greedy_raider import tick\n")
    assert "is accepted" in foray("submit", folder / "bot.py", "--to", site.address, "--token", token).stdout
    follow(cy, "cy")
    look(cy, "account")


def follow_the_ladder(eva, bo):
    follow(eva, "Ladder")
    expect(eva.locator("#leaderboard td:nth-child(3) b")).to_have_count(7, timeout=PATIENCE_MS)
    look(eva, "ladder")
    follow(eva, ODD_NAME)
    expect(eva.locator(".chart")).to_be_visible(timeout=PATIENCE_MS)
    look(eva, "team")
    rivals_page = eva.url
    press(eva, "Practise against it")
    logs = logs_in(eva)
    assert "EVA THINKS" in logs and "BO THINKS" not in logs and '"loading":0,"ticks":[]' in logs
    eva.frame_locator("#viewer[src]").locator("#board").wait_for()
    look(eva, "practice")
    assert bo.goto(eva.url).status == 403
    look(bo, "forbidden")
    follow(eva, "My bot")
    look(eva, "bot")
    press(eva, "With prints")
    assert "EVA THINKS" in logs_in(eva)
    eva.goto(rivals_page)
    follow(eva, "All matches")
    look(eva, "matches")
    eva.goto(rivals_page)
    eva.locator("#opponents td:last-child a").first.click()
    eva.wait_for_url("**/against/**")
    look(eva, "pairing")
    pairing = eva.url
    follow(eva, "Watch")
    eva.locator("#board").wait_for()
    look(eva, "viewer")
    eva.locator("#way-back").click()
    eva.wait_for_url(pairing)
    for name in ("Cross table", "Guide"):
        follow(eva, name)
        look(eva, name.lower().replace(" ", "-"))


def finish(boss, eva):
    follow(boss, "Organiser")
    look(boss, "overview")
    follow(boss, "Teams")
    look(boss, "teams")
    follow(boss, "The end")
    for against, percent, points in (("Staff", "75", "40"), ("random", "0", "2.5")):
        boss.get_by_label("Against").select_option(against)
        boss.get_by_label("Share needed").fill(percent)
        boss.get_by_label("Points that it earns").fill(points)
        press(boss, "Add the threshold")
        sees(boss, f"{points} points")
    press(boss, "End the contest now")
    sees(boss, "The final has been played")
    follow(eva, "My bot")
    upload(eva, "late.py", IDLE.encode())
    sees(eva, "The deadline has passed")
    for name in ("Final", "Knockout"):
        follow(eva, name)
        look(eva, name.lower())
    sees(eva, "Champion")
    follow(boss, "Copies")
    expect(boss.locator("#copies")).to_contain_text("Copycats", timeout=PATIENCE_MS)
    look(boss, "copies")
    follow(boss, "The end")
    press(boss, "Export the site")
    sees(boss, "The site was written")
    look(boss, "end")
    return rows_of(download(boss, boss.get_by_role("link", name="Download the marks")))


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "contest").mkdir()
    (folder / "contest.toml").write_text(SETTINGS)
    return folder


def test_a_whole_contest(browser, folder):
    with served(folder, "--jobs", "2") as server:
        site = Site(browser, server.address)
        boss, links = set_up(site, server.first_link())
        eva = write_in_the_editor(site, links["eva@example.org"]["link"])
        bo = upload_and_restore(site, links["bo@example.org"]["link"])
        join_and_copy(site, folder.parent)
        follow_the_ladder(eva, bo)
        marks = finish(boss, eva)
        exported = site.open((folder / "site" / "index.html").as_uri())
        sees(exported, "Leafcutters")
        assert not COMPLAINTS
    own = marks["eva@example.org"]
    mark = "42.5" if float(own["share against Staff"]) >= 0.75 else "2.5"
    assert (own["Name"], own["Section"], own["version"], own["mark"]) == ("Éva Kovács", "A", "1", mark)
    assert (marks["bo@example.org"]["version"], marks["no@example.org"]["mark"]) == ("3", "0")
    assert "greedy-raider" in marks["cy"]["code is like"]
    assert rows_of(foray("admin", folder, "marks").stdout.lstrip("\ufeff")) == marks
    published = b"".join(path.read_bytes() for path in (folder / "site").rglob("*") if path.is_file())
    assert not re.search(rb"Kov\xc3|example\.org|Bo Lind| THINKS|idle\.py", published)
