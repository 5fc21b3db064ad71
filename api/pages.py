"""The page that `playproof play` opens."""

from pathlib import Path

from playproof.contracts.errors import PlayproofError
from playproof.runtime.inspector import check_once
from playproof.runtime.project import INDEX_HTML, REPLAY_HTML, build_project, check_project, replay_page
from playproof.studio.settings import Settings
from playproof.studio.store import Store


def page_for(game: str, proof: bool, version: int | None) -> Path:
    """A folder may have been edited, so it is built again, and for its proof checked again."""
    settings, folder = Settings.load(), Path(game)
    if folder.is_dir() and not proof:
        build_project(folder)
        return folder / INDEX_HTML
    if folder.is_dir():
        verdict = check_project(folder, lambda source: check_once(source, settings.browser, estimate=False))
        if not (folder / REPLAY_HTML).exists():
            raise PlayproofError("no_proof", f"There is no proof to watch. {verdict.errors()[0][1]}")
        return folder / REPLAY_HTML
    library = Store(settings.home).library
    made = library.version(game, version := library.number(game, version))
    assert made.proof.recording
    page = settings.home / "play" / f"{game}-v{version}{'-proof' * proof}.html"
    page.parent.mkdir(exist_ok=True)
    page.write_bytes(
        (replay_page(made.source, made.build, made.proof.recording) if proof else made.build.html).encode()
    )
    return page
