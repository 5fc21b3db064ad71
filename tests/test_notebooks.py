"""The example notebooks, in a real kernel, and so inside its event loop."""

import html
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
from browsing import with_browser
from nbclient import NotebookClient

EXAMPLES = Path(__file__).parent.parent / "examples"


def shown(path, folder):
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(notebook, timeout=150, resources={"metadata": {"path": str(folder)}})
    with ThreadPoolExecutor(1) as thread:
        thread.submit(client.execute).result()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [each.text for each in outputs if each.get("name") == "stderr"] == []
    return [each.get("text") or each.data.get("text/html") or each.data["text/plain"] for each in outputs]


def test_the_examples_run_with_no_key(tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYPROOF_HOME", str(tmp_path / "home"))
    making, comparing, ledger = (shown(path, tmp_path) for path in sorted(EXAMPLES.glob("*.ipynb")))
    games = [each for each in making if each.startswith("<iframe")]
    assert len(games) == 3
    assert re.search(r'^\+.*"value": 5', making[-1], flags=re.M)
    assert "6 of 6 runs, finished" in comparing[0]
    assert "That could be chance" in html.unescape(comparing[1])
    assert (tmp_path / "comparison/report.html").is_file()
    assert re.search(r"composer\W+5\W+5", re.sub("<.*?>", " ", ledger[0]))

    def play(browser):
        page = browser.new_page()
        page.set_content(games[0])
        page.frame_locator("iframe").locator(".primary").click()
        page.frame_locator("iframe").locator(".cover.playing").wait_for(state="attached")
        return page.frames[1].evaluate("origin")

    assert with_browser(play) == "null"
