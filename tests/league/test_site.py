"""The site of a large field in a browser, on a host that has clean URLs."""

import re
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import combinations, pairwise
from threading import Thread
from urllib.parse import unquote, urlsplit

import pytest
from jinja2 import Environment
from playwright.sync_api import expect

import foray
from foray.formats.compiled.failure import Reason
from foray.formats.compiled.judgement import Ground, PublicForfeit, Verdict
from foray.game.basics import Tally, Team
from foray.game.replay import Participants
from foray.league import site_pages
from foray.league.pages.contents import LeaderboardPage, Site
from foray.league.pages.rendering import SHORT_NAME, configure, short_names
from foray.league.public import PublicMatch
from foray.league.site import write_site
from foray.league.site_links import SiteLinks
from foray.league.standings import Standing, standings_of

LONG = "Introduction to Artificial Intelligence, Monday lab, group {} (resit)"
NAMES = ["Zoë <b>", LONG.format(11), LONG.format(12), "W" * 80, *(f"bot {number}" for number in range(66))]
PHONE = {"width": 360, "height": 700}


class Results:
    """The earlier name always wins. The first two meet 104 times, and the second forfeits in two ways."""

    def __init__(self):
        self.shown = foray.play("random", "random", simulation=foray.Simulation(max_ticks=3)).replay
        self.all = []
        for red, blue in [*[NAMES[:2]] * 103, *combinations(NAMES[:4], 2), *pairwise(NAMES[3:])]:
            number = len(self.all)
            forfeits = [PublicForfeit(Team.BLUE, Reason.FUEL if number == 30 else Reason.TRAP)] * (number <= 30)
            facts = self.shown.setup, self.shown.result, Verdict(Team.RED, Ground.SWEPT), forfeits, *[Tally(1, 1)] * 2
            self.all.append(PublicMatch(2 * number, f"g{number:015}", Participants(red, blue), *facts))

    def matches(self, of=None):
        return (match for match in self.all if of in (None, match.participants.red, match.participants.blue))

    def missing(self, of=None):
        return iter(())

    def lists(self, id):
        return True

    def replay(self, match):
        return self.shown


class CleanUrls(SimpleHTTPRequestHandler):
    """As npm's `serve`, which sends a browser from page.html?query to page, and from folder/index.html to folder."""

    def do_GET(self):
        path = urlsplit(self.path).path
        if path.endswith(".html"):
            self.send_response(301)
            self.send_header("Location", path.removesuffix(".html").removesuffix("/index"))
            self.end_headers()
        else:
            self.path = path if "." in path or path.endswith("/") else f"{path}.html"
            super().do_GET()

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, results = tmp_path_factory.mktemp("host") / "site", Results()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(site_pages, "CROSS_TABLE_SIZE", 64)
        write_site(folder, standings_of(NAMES, results), results, "Spring", [("Pairing", "A chain")])
    return folder


@pytest.fixture
def page(browser, folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(CleanUrls, directory=folder.parent)) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        page, complaints = browser.new_page(viewport=PHONE), []
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        try:
            page.goto(f"http://127.0.0.1:{server.server_port}/site/")
            yield page
        finally:
            page.close()
            server.shutdown()
    assert complaints == []


def shown(page):
    return page.locator("#leaderboard tbody tr:not([hidden]) .name")


def fits(page):
    page.wait_for_load_state()
    return page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_every_link_leads_to_a_file_and_every_page_is_linked_to(folder):
    linked = {folder / "index.html"}
    for path in folder.rglob("*.html"):
        text = "" if path.name == "viewer.html" else path.read_text("utf-8")
        assert not re.search(r"<style|style=|<script>|Zoë <b>", text)
        for link in re.findall(r'(?:href|src)="([^"]*)"', text):
            linked.add((path.parent / urlsplit(link).path).resolve())
            if found := re.search(r"#game=(\w+)&amp;back=(.*)", link):
                linked.add(folder / f"games/{found[1]}.js")
                assert folder / unquote(found[2]) == path
    assert linked == {path for path in folder.rglob("*") if path.is_file()}


def test_a_phone_shows_the_ratings_and_can_search_and_sort(page):
    assert fits(page)
    expect(page.locator("#leaderboard th", has_text="Rating")).to_be_in_viewport(ratio=1)
    expect(page.locator("#facts")).to_contain_text("A chain")
    page.fill("[data-search]", "ZOE")
    expect(shown(page)).to_have_text(["Zoë <b>"])
    page.fill("[data-search]", "monday group")
    assert sorted(shown(page).all_text_contents()) == NAMES[1:3]
    expect(page.locator("output")).to_have_text("2 of 70")
    page.fill("[data-search]", "bot")
    page.click("th >> text=Name")
    expect(shown(page)).to_have_text(NAMES[4:])
    page.click("th >> text=Name")
    expect(shown(page)).to_have_text(NAMES[:3:-1])
    page.click("th >> text=Points")
    points = [float(text[:-1]) for text in page.locator("#leaderboard tbody td:nth-child(6)").all_text_contents()]
    assert points == sorted(points, reverse=True) and (points[0], points[-1]) == (100, 0)


def test_the_cross_table_keeps_its_labels_and_leads_to_a_match_and_back(page):
    page.click("nav >> text=Cross table")
    assert fits(page)
    page.locator("#cross tbody tr:last-child td:last-child").scroll_into_view_if_needed()
    for label in ("thead th:last-child", "tbody tr:last-child th"):
        expect(page.locator(f"#cross {label}")).to_be_in_viewport()
    page.click("[aria-label=Rows] >> text=/^65/")
    expect(page.locator("#cross tbody tr")).to_have_count(6)
    page.locator("#cross [data-name*='group 11'] td a").first.click()
    expect(page.locator(".score")).to_have_text("104 : 0")
    assert fits(page)
    page.click(".pager >> text=2")
    expect(page.locator(".watch")).to_have_count(4)
    page.locator(".watch").last.click()
    page.wait_for_selector("#match:visible")
    page.click("#back")
    page.wait_for_url(re.compile("game=.*back=.*tick="))
    page.reload()
    page.click("#way-back")
    expect(page.locator(".watch")).to_have_count(4)


def test_the_way_back_stays_on_the_host(page):
    viewer = f"{page.url}viewer#game=g{0:015}&back="
    for back in ("javascript:alert(1)", "//127.0.0.1:1/"):
        page.goto("about:blank")
        page.goto(viewer + back)
        page.wait_for_selector("#match:visible")
        expect(page.locator("#way-back")).to_be_hidden()


def test_each_kind_of_forfeit_is_told_once(page):
    page.click("text=group 11")
    expect(page.locator("#forfeits li")).to_contain_text(["It crashed in 30 matches", "It ran out of fuel in 1 match"])
    assert fits(page)


def test_a_served_page_renews_itself_and_keeps_the_search_and_the_order(page, folder):
    def serve(*names):
        standings = [Standing(name=name, rank=rank, rating=-rank) for rank, name in enumerate(names, 1)]
        site = Site("Live", SiteLinks(), refresh_seconds=0.05)
        template = configure(Environment()).get_template(LeaderboardPage.template)
        bodies.append(template.render(site=site, page=LeaderboardPage(standings)))

    bodies = []
    serve("ant b", "bee", "ant a")
    page.route("**/live", lambda route: route.fulfill(body=bodies[-1], content_type="text/html"))
    page.goto(f"{page.url}live")
    page.fill("[data-search]", "ant")
    page.click("th >> text=Name")
    serve("ant c", "ant b", "bee", "ant a")
    expect(shown(page)).to_have_text(["ant a", "ant b", "ant c"])

    shown(page).first.hover()
    page.mouse.down()
    serve("ant a")
    for _ in range(3):
        page.wait_for_event("response")
    assert shown(page).count() == 3, "nothing moves while a link is being clicked"
    page.evaluate("addEventListener('click', (event) => event.preventDefault())")
    page.mouse.up()
    expect(shown(page)).to_have_text(["ant a"])
    page.goto("about:blank")


def test_long_names_are_not_cut_alike():
    names = [*NAMES, "W" * 79 + "x", "Honeypot " * 5]
    short = short_names(names)
    assert len(set(short.values())) == len(names) and max(map(len, short.values())) == SHORT_NAME
    assert "11" in short[NAMES[1]] and short["bot 1"] == "bot 1" and short["Honeypot " * 5].endswith("…")
