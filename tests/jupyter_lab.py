"""JupyterLab in a real browser: Chromium on the PATH, driven by Playwright."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time

import pytest


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    """JupyterLab on a copy of the course: its folder, its address and its token."""
    home = tmp_path_factory.mktemp("lab")
    folder, token = home / "my course", secrets.token_hex()
    subprocess.run([sys.executable, "-m", "lda_helpers", str(folder)], check=True)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = f"""--no-browser --allow-root --ip=127.0.0.1 --port={port} --port-retries=0
        --LabApp.news_url=None --LabApp.extension_manager=readonly
        --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"""
    settings = {"JUPYTER_TOKEN": token, "JUPYTER_CONFIG_DIR": str(home / "config")}
    command = [sys.executable, "-m", "jupyterlab", *options.split(), str(folder)]
    with subprocess.Popen(command, env=os.environ | settings) as server:
        for _ in range(300):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.2)
        yield folder, f"http://127.0.0.1:{port}", token
        server.terminate()


@pytest.fixture
def visit(lab):
    """Open a page of JupyterLab with no network. Nothing may try to reach one."""
    from playwright.sync_api import sync_playwright

    _, address, token = lab
    outside = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(90_000)
        page.route(
            lambda url: not url.startswith(address),
            lambda route: (outside.append(route.request.url), route.abort()),
        )
        yield lambda path: page.goto(f"{address}/{path}?token={token}") and page
        browser.close()
    assert not outside


def choose(page, menu, *items):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    for item in items:
        page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()


def run_all(visit, name):
    page = visit(f"lab/workspaces/{name}/tree/notebooks/{name}.ipynb")
    page.get_by_text("| Idle").wait_for()
    choose(page, "Run", "Run All Cells")
    return page
