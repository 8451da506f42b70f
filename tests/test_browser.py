"""The players in real Chromium, and the playground in a real JupyterLab."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from urllib.parse import urlsplit

import nbformat
import pytest
from networks_for_tests import XOR, mazur
from playwright.sync_api import expect, sync_playwright

import neurosim as ns

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no chromium on PATH, and CHROMIUM is not set")
expect.set_options(timeout=60_000)


@pytest.fixture
def page():
    """A page that must log no error, and may ask for nothing beyond this computer."""
    faults = []

    def guard(route):
        address = urlsplit(route.request.url)
        if address.scheme == "file" or address.hostname == "127.0.0.1":
            route.continue_()
        else:
            faults.append(route.request.url)
            route.abort()

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(viewport={"width": 1300, "height": 1300})
        page.route("**/*", guard)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda entry: entry.type == "error" and faults.append(entry.text))
        yield page
        browser.close()
    assert faults == []


def board(player):
    return [
        player.locator(f"#{part}").inner_text().removeprefix("= ")
        for part in ("name", "rule", "numbers", "result")
    ]


def lit(page):
    return {element.get_attribute("id") for element in page.locator(".on").all()}


def test_the_step_player_shows_pythons_numbers(page, tmp_path):
    model, *example = mazur()
    trace = model.trace(*example)
    page.goto(trace.save(tmp_path / "step.html").as_uri())
    assert page.locator("#value-o1").text_content().strip() == ""
    for line in trace:
        assert board(page) == list(line.equation)
        page.click("#next")
    assert page.locator("#weight-h1-o1").text_content().strip() == "0.3589"
    page.click("#weight-x2-h1")
    assert board(page) == list(trace["grad(x2,h1)"].equation)
    assert page.locator("#weight-h1-o1").text_content().strip() == "∇0.0822"
    box = page.locator("#glow-h1-o1 path").bounding_box()
    page.mouse.click(box["x"] + 0.8 * box["width"], box["y"] + box["height"] / 2)
    assert board(page)[0] == "grad(h1,o1)"
    for key, name in [
        ("Home", "z(h1)"),
        ("ArrowDown", "z(h2)"),
        ("PageDown", "loss"),
        ("ArrowRight", "δ(o1)"),
        ("PageUp", "loss"),
        ("ArrowLeft", "a(o2)"),
        ("ArrowUp", "z(o2)"),
    ]:
        page.keyboard.press(key)
        assert board(page)[0] == name
    page.locator("#slider").fill("11")
    assert board(page)[0] == "δ(h1)"
    assert lit(page) == {"glow-h1", "glow-h1-o1", "glow-h1-o2", "glow-run-h1-o1", "glow-run-h1-o2"}
    page.select_option("#stride", "phase")
    page.click("#back")
    assert board(page)[0] == "δ(o1)"
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate("getComputedStyle(document.body).color") == "rgb(255, 255, 255)"


def test_players_on_one_page_keep_apart_and_fall_back_to_pictures(page, tmp_path):
    model = ns.NetworkModel([2, ns.NeuralLayer(3, name="</script><i>"), 1], seed=0)
    history = model.train(*XOR, epochs=100)
    trace, film = history.trace(5), history.animate(frames=5)
    path = tmp_path / "notebook.html"
    content = "".join(part._repr_html_() for part in (trace, trace, film))
    path.write_text(f'<meta charset="utf-8">{content}', "utf-8")
    page.goto(path.as_uri())
    first, second, third = (page.frame_locator("iframe").nth(index) for index in range(3))
    first.locator("#next").click()
    third.locator("#play").click()
    expect(third.locator("#position")).to_have_text("5 / 5")
    assert (
        third.locator("#heading").inner_text().startswith(f"Epoch 100: loss {history.loss[-1]:.4g}")
    )
    assert (board(first), board(second)) == tuple(
        list(trace[f"{kind}(h1) row 1"].equation) for kind in "az"
    )
    assert page.locator("img:visible").count() == 0
    page.evaluate("document.querySelectorAll('iframe').forEach((frame) => frame.remove())")
    assert page.locator("img:visible").count() == 3


@pytest.fixture
def lab(tmp_path):
    """Start a JupyterLab of our own on the loopback address, and return a notebook's address."""
    token, home = secrets.token_hex(), tmp_path / "home"
    places = ("JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")
    environment = {**os.environ, **dict.fromkeys(places, str(home)), "JUPYTER_TOKEN": token}
    del environment["MPLBACKEND"]
    options = "--no-browser --allow-root --ip=127.0.0.1 --port=0 --LabApp.news_url=None "
    options += "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate "
    options += "--LabApp.extension_manager=readonly"
    command = [sys.executable, "-m", "jupyterlab", *options.split()]
    with subprocess.Popen(
        command, cwd=tmp_path, env=environment, stderr=subprocess.DEVNULL
    ) as server:
        try:
            deadline = time.monotonic() + 60
            while not list(home.glob("jpserver-*.html")):
                assert time.monotonic() < deadline, "JupyterLab did not start"
                time.sleep(0.2)
            port = json.loads(next(home.glob("jpserver-*.json")).read_text())["port"]
            yield f"http://127.0.0.1:{port}/lab/tree/live.ipynb?token={token}"
        finally:
            server.terminate()


def run_cell(page, index):
    page.locator(".jp-Cell .cm-content").nth(index).click()
    page.keyboard.press("Control+Enter")


def test_the_playground_in_jupyterlab(lab, page, tmp_path):
    cells = [
        "import neurosim as ns\nlive = ns.playground(hidden=[8, 8])\nlive",
        "print('epoch', len(live.experiment.loss), live.open_step()['z(h1) row 1'].result)",
        "live.model.draw();",
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(
        cells=[*map(nbformat.v4.new_code_cell, cells)], metadata=kernel
    )
    nbformat.write(notebook, tmp_path / "live.ipynb")
    page.set_viewport_size({"width": 1400, "height": 2600})
    page.goto(lab)
    expect(page.get_by_text("| Idle")).to_be_visible()
    run_cell(page, 0)
    status = page.locator(".widget-html-content").first

    def click(name):
        page.locator(".jupyter-button", has_text=name).click()

    click("One epoch")
    expect(status).to_contain_text("epoch 1 ")
    click("Play")
    expect(status).to_contain_text(re.compile(r"epoch \d{2,}"))
    page.get_by_label("Rate").select_option("0.03")
    page.wait_for_timeout(500)
    click("Open this step")
    expect(page.locator(".jupyter-button", has_text="Play")).to_be_visible()
    player = page.frame_locator(".widget-html iframe")
    expect(player.locator("#notes")).to_contain_text("η = 0.03")
    epoch, result = re.search(r"epoch (\d+)", status.inner_text())[1], board(player)[3]
    run_cell(page, 1)
    expect(page.locator(".jp-Cell").nth(1)).to_contain_text(f"epoch {epoch} {result}")
    click("Show code")
    expect(page.locator(".widget-html pre")).to_contain_text("learning_rate=0.1")
    click("Rewind")
    expect(status).to_have_text("epoch 0")
    run_cell(page, 2)
    expect(page.locator(".jp-Cell").nth(2).locator("img")).to_have_count(1)
