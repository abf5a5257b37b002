import pytest

import foray

PATIENCE_MS = 120_000
# The board learns its size in the first frame after it is shown, and is drawn again in the second.
SETTLED = "async () => { for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame) }"


@pytest.fixture(scope="session")
def match():
    """Red sweeps in 298 ticks. Blue's three ants are tagged on tick 28, and Red first banks on tick 45."""
    return foray.play("fuel-probe", "greedy-raider", seed=7)


@pytest.fixture(scope="session")
def fogged():
    return foray.play("queen", "fuel-probe", seed=7, rules=foray.Rules(fog=True))


@pytest.fixture
def visit(browser, tmp_path):
    """Opens an address, or some HTML from disk, with no network. The console must stay clean."""
    complaints, pages = [], []

    def open_page(target, suffix="", *, expected_complaints=0, **options):
        if isinstance(target, bytes):
            (tmp_path / "page.html").write_bytes(target)
            target = (tmp_path / "page.html").as_uri()
        page = browser.new_page(**{"offline": target.startswith("file:")} | options)
        page.set_default_timeout(PATIENCE_MS)
        pages.append((page, expected_complaints))
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.goto(target + suffix)
        page.wait_for_selector("#match:visible, #welcome:visible, iframe")
        page.evaluate(SETTLED)
        return page

    yield open_page
    for page, _ in pages:
        page.close()
    # The browser's own report of a failed request may still be on its way.
    assert len(complaints) <= sum(expected for _, expected in pages), complaints
