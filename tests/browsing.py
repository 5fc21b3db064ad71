import os
import shutil
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import sync_playwright

_OFFLINE = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


def with_browser(work):
    """Calls `work(browser)` on a thread of its own, where Playwright's blocking API may have the loop."""

    def run():
        with sync_playwright() as playwright:
            path = os.environ.get("PLAYPROOF_BROWSER") or shutil.which("chromium-headless-shell")
            return work(playwright.chromium.launch(executable_path=path, args=_OFFLINE))

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(run).result()
