import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from foray.artifacts.native import compiled

# One cache for every test and worker, apart from the user's own.
os.environ.setdefault("FORAY_CACHE", str(Path(__file__).parents[1] / "build" / "test-cache"))

# A shell starts a background job with Ctrl-C ignored, and the commands that the tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(params=["cpython", "native"])
def engine(request, monkeypatch):
    """Runs a test with the typed classes as they are, and again compiled. It gives the function that chooses."""
    choose = compiled if request.param == "native" else lambda cls: cls
    for module in ("foray.match.play", "foray.match.replaying", "foray.formats.replay_reader"):
        monkeypatch.setattr(f"{module}.compiled", choose)
    return choose


# Not for the session, since Playwright keeps an event loop running that other tests would trip over.
@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect

    from tools.browser import chromium

    expect.set_options(timeout=120_000)
    with chromium() as launched:
        yield launched
