"""The exported page of a full-length match, and a match played by hand, in headless Chromium. Memory is from /proc."""

import re
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

import msgspec
from playwright.sync_api import Browser, Page

import foray
from benchmarks.timing import FORAY, ROUNDS, Row
from foray.viewer import bundle
from tools.browser import chromium

DESKTOP = {"width": 1440, "height": 900}
SEEKS = 300
NOTE_WHEN_PLAYABLE = """new MutationObserver(() => {
    if (document.querySelector("#last-tick")?.textContent) globalThis.playable ??= new Promise(
        (done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
}).observe(document, { subtree: true, childList: true })"""
# Reading a pixel and a size makes the browser finish drawing and laying out. Each seek counts its best of three.
TIME_SEEKS = """async (count) => {
    const [slider, board] = ["#scrub", "#board"].map((id) => document.querySelector(id));
    const times = Array(count).fill(Infinity);
    for (let turn = 0; turn < 3 * count; turn++) {
        await new Promise(requestAnimationFrame);
        const began = performance.now();
        slider.value = ((turn % count) * 23173) % (Number(slider.max) + 1);
        slider.dispatchEvent(new Event("input"));
        board.getContext("2d").getImageData(0, 0, 1, 1);
        document.body.offsetHeight;
        times[turn % count] = Math.min(times[turn % count], performance.now() - began);
    }
    return times;
}"""
KEY_PRESSES = 100
# From the key's own time stamp to the end of the first frame after the board has been drawn for a later tick.
TIME_KEYS = """() => {
    globalThis.delays = [];
    let pressed;
    addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
    new MutationObserver(() => requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - pressed))))
        .observe(document.querySelector("#live-tick"), { subtree: true, characterData: true });
}"""
LARGEST_MAP = ("map", "new", "--width", "256", "--height", "256")


def measure(folder: Path) -> Iterator[Row]:
    match = foray.play("border-soldier", "border-soldier", rules=foray.Rules(symmetric=False))
    assert match.replay.ticks == 37_500
    exported, indented = folder / "match.html", folder / "indented.json"
    exported.write_bytes(bundle.page(match.replay, match.record))
    indented.write_bytes(msgspec.json.format(b"".join(match.replay.json_parts())))
    yield Row("exported page, 37,500 ticks and record", exported.stat().st_size / 1e3, "KB", 500)
    with chromium() as browser:
        with browser.new_page(viewport=DESKTOP) as page:
            blank = _page_megabytes(browser, min)
            (folder / "hello.html").write_text("<p>Hello")
            page.goto((folder / "hello.html").as_uri())
            page.wait_for_timeout(1000)
            hello = _page_megabytes(browser) - blank
        openings = []
        for _ in range(ROUNDS):
            with _opened(browser, exported) as page:
                openings.append(page.evaluate("playable") / 1e3)
        yield Row("from opening it to playable", median(openings), "s", 1)
        with _opened(browser, exported) as page:
            detail = f"over a blank tab's {blank:.0f} MB; a page of one word takes {hello:.0f} MB"
            yield Row("its memory when open", _page_megabytes(browser) - blank, "MB", 100, detail)
            seeks = page.evaluate(TIME_SEEKS, SEEKS)
            yield Row(f"slowest of {SEEKS} seeks", max(seeks), "ms", 16, f"median {median(seeks):.1f} ms")
            page.select_option("#speed", index=9)
            page.keyboard.press("Home")
            page.click("#play")
            page.wait_for_selector("#ending:visible", timeout=120_000)
            yield Row("its memory after those, and playing through", _page_megabytes(browser) - blank, "MB", 100)
            page.request_gc()
            page.wait_for_timeout(1000)
            yield Row("that, once Chromium has collected its garbage", _page_megabytes(browser) - blank, "MB", 100)
            began = time.perf_counter()
            page.set_input_files("#files", indented)
            page.wait_for_selector("#match:not(.with-record)")
            yield Row(f"opening it as {indented.stat().st_size / 1e6:.0f} MB of JSON", time.perf_counter() - began, "s")
        yield _key_presses(browser, folder, "a key press shows, queen with queen", 50)
        largest = folder / "largest.toml"
        subprocess.run([FORAY, *LARGEST_MAP, "--out", largest], check=True, capture_output=True)
        yield _key_presses(browser, folder, "that, on a 256 x 256 board", None, "--map", str(largest))


def _key_presses(browser: Browser, folder: Path, work: str, target: float | None, *options: str) -> Row:
    """The time within which 95 of 100 key presses show, while the match waits for each."""
    command = [FORAY, "play", "--against", "queen", "--with", "queen", "--no-open", *options]
    with (
        subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server,
        browser.new_page(viewport=DESKTOP) as page,
    ):
        try:
            page.goto(re.search(r"http\S+", server.stdout.readline())[0])
            page.wait_for_selector("#match:visible")
            page.evaluate(TIME_KEYS)
            for press in range(KEY_PRESSES):
                page.wait_for_timeout(100)
                page.keyboard.press(("ArrowRight", "ArrowUp", "ArrowLeft", "ArrowDown")[press % 4])
                page.wait_for_function("count => delays.length > count", arg=press)
            delays = sorted(page.evaluate("delays"))
        finally:
            server.kill()
    detail = f"95th percentile; median {median(delays):.0f} ms, slowest {delays[-1]:.0f} ms"
    return Row(work, delays[KEY_PRESSES * 95 // 100 - 1], "ms", target, detail)


def _opened(browser: Browser, path: Path) -> Page:
    page = browser.new_page(viewport=DESKTOP)
    page.add_init_script(NOTE_WHEN_PLAYABLE)
    page.goto(f"{path.as_uri()}#tick=0")
    page.wait_for_selector("#match:visible")
    return page


def _page_megabytes(browser: Browser, pick: Callable[[list[int]], int] = max) -> float:
    """What one of the renderer processes holds, apart from Chromium's own code."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    statuses = [Path(f"/proc/{each['id']}/status").read_text() for each in processes if each["type"] == "renderer"]
    sizes = [sum(map(int, re.findall(r"Rss(?:Anon|Shmem):\s+(\d+)", status))) for status in statuses]
    return pick(sizes) * 1024 / 1e6
