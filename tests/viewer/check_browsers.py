"""The page in Debian's Firefox, and the notebook's view in a real JupyterLab. `make test-browsers` runs these."""

import gc
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from playwright.sync_api import expect

from foray.viewer import bundle
from tests.live.playing import playing
from tests.viewer.test_page import VERIFIED
from tools.browser import chromium

JUPYTER = Path(__file__).parents[2] / "build" / "jupyter" / "bin" / "jupyter"
PATIENCE_MS = 120_000
CELL = 'import foray\nforay.play("fuel-probe", "greedy-raider", seed=7)'


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    """Playwright cannot drive Debian's Firefox, so Mozilla's own client does."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    folder, path = str(tmp_path_factory.mktemp("firefox")), shutil.which("firefox-esr")
    browser = Marionette(bin=path, port=port, headless=True, workspace=folder, gecko_log=folder, startup_timeout=300)
    try:
        browser.start_session()
        yield browser
    finally:
        browser.cleanup()
        # Its profiles clean up when they are collected, which fails if Python is already ending.
        del browser
        gc.collect()


def wait_for(firefox, selector, text, field="textContent"):
    def holds(_):
        return text in firefox.find_element(By.CSS_SELECTOR, selector).get_property(field)

    Wait(firefox, timeout=PATIENCE_MS / 1000).until(holds, message=f"{selector} does not hold {text!r}")


def press(firefox, key):
    firefox.actions.sequence("key", "keyboard").key_down(key).key_up(key).perform()


def test_the_exported_page_runs_in_firefox(firefox, fogged, tmp_path):
    def board():
        return firefox.execute_script("return document.querySelector('#board').toDataURL()")

    exported = tmp_path / "match.html"
    exported.write_bytes(bundle.page(fogged.replay, fogged.record))
    firefox.navigate(f"{exported.as_uri()}#tick=32&ant=red-0")
    wait_for(firefox, "#check", VERIFIED)
    wait_for(firefox, "#tip", "Red 0")
    whole = board()
    press(firefox, "v")
    assert board() != whole
    switch = firefox.find_element(By.CSS_SELECTOR, "[name=tag]")
    switch.click()
    press(firefox, Keys.ARROW_RIGHT)
    wait_for(firefox, "#tick", "33", "value")
    switch.click()
    press(firefox, " ")
    tick = firefox.find_element(By.CSS_SELECTOR, "#tick")
    Wait(firefox, timeout=PATIENCE_MS / 1000).until(lambda _: int(tick.get_property("value")) > 33)
    assert switch.is_selected()
    press(firefox, Keys.END)
    wait_for(firefox, "#red-score", str(fogged.replay.result.score.red))


def test_a_match_is_played_by_hand_in_firefox(firefox, tmp_path):
    with playing(tmp_path, "--max-ticks 3") as match:
        firefox.navigate(match.url)
        wait_for(firefox, "#live-tick", "0")
        for _ in range(3):
            press(firefox, ".")
        wait_for(firefox, "#check", VERIFIED)


@pytest.fixture
def notebook_url(tmp_path):
    """A JupyterLab on loopback, whose notebook runs on this Python."""
    home, token = tmp_path / "jupyter", secrets.token_hex()
    kernel = home / "kernels" / "foray"
    kernel.mkdir(parents=True)
    # ipykernel comes from JupyterLab's environment, and Foray from this one.
    (packages,) = JUPYTER.parents[1].glob("lib/*/site-packages")
    launch = (
        f"import runpy, sys; sys.path.append({str(packages)!r}); runpy.run_module('ipykernel', run_name='__main__')"
    )
    spec = {
        "argv": [sys.executable, "-c", launch, "-f", "{connection_file}"],
        "display_name": "Foray",
        "language": "python",
    }
    (kernel / "kernel.json").write_text(json.dumps(spec))
    cell = {"cell_type": "code", "source": CELL, "metadata": {}, "outputs": [], "execution_count": None}
    metadata = {"kernelspec": {"name": "foray", "display_name": "Foray"}}
    notebook = {"cells": [cell], "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}
    (tmp_path / "match.ipynb").write_text(json.dumps(notebook))
    folders = dict.fromkeys(("JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"), str(home))
    offline = [
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    command = [JUPYTER, "lab", "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", *offline]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | folders | {"JUPYTER_TOKEN": token}) as lab:
        try:
            # It writes this file once it is listening, after the one that gives its address.
            while not list(home.glob("jpserver-*-open.html")):
                assert lab.poll() is None
                time.sleep(0.2)
            address = json.loads(next(home.glob("jpserver-*.json")).read_text())["url"]
            yield f"{address}lab/tree/match.ipynb?token={token}"
        finally:
            lab.terminate()


def test_a_match_shows_in_jupyterlab(notebook_url):
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1400, "height": 1100})
        page.set_default_timeout(PATIENCE_MS)
        page.goto(notebook_url)
        page.get_by_text("Foray | Idle").wait_for()
        page.click(".jp-Notebook .cm-content")
        page.keyboard.press("Shift+Enter")
        viewer = page.frame_locator("iframe[title='Foray match']")
        expect(viewer.locator("#check")).to_have_text(VERIFIED, timeout=PATIENCE_MS)
        viewer.locator("#tick").fill("44")
        page.keyboard.press("Enter")
        page.keyboard.press("ArrowRight")
        expect(viewer.locator("#red-score")).to_have_text("3", timeout=PATIENCE_MS)
