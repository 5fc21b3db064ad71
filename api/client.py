"""`Studio`: Playproof from Python."""

from __future__ import annotations

import atexit
import secrets
import threading
from collections.abc import Callable, Mapping
from contextlib import closing
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from playproof.actors.embedded import EMBEDDED
from playproof.contracts.assets import ImageFile
from playproof.contracts.errors import BadInput
from playproof.contracts.run import FINAL, RunResult, RunState, checked_brief
from playproof.contracts.trace import Event
from playproof.contracts.verdict import BANDS, Verdict
from playproof.runtime import toolchain
from playproof.runtime.project import check_project, read_project, require_empty, write_build, write_proof, write_source
from playproof.studio.request import new_request
from playproof.studio.settings import Settings
from playproof.studio.store import Store

if TYPE_CHECKING:
    import pyarrow

    from playproof.actors.company import Company
    from playproof.studio.skills import Skill

Listener = Callable[[Event], None]
Folder = str | PathLike[str]
MAX_UPLOADS = 12
_FIXED_AT_START = ("home", "skills", "browser", "role_actors", "gate_actors", "max_running", "max_queued")


def _ignore(event: Event) -> None:
    pass


def _uploads(assets: Mapping[str, Folder]) -> dict[str, ImageFile]:
    from playproof.runtime.images import uploaded

    if len(assets) > MAX_UPLOADS:
        raise BadInput("too_many_assets", f"A game may be given at most {MAX_UPLOADS} pictures.")
    return {name: uploaded(Path(path).expanduser()) for name, path in assets.items()}


class Studio:
    """Makes and checks games. Its actors and browser start on first use, and stay warm until it is closed.

    Keyword arguments are settings, such as `model`, `base_url`, `api_key` and `home`.
    """

    def __init__(self, **settings: Any) -> None:
        self._given = settings
        self.settings = Settings.load(settings)
        self._company: Company | None = None
        self._starting = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def make(
        self,
        brief: str,
        *,
        out: Folder | None = None,
        seed: int | None = None,
        difficulty: str | None = None,
        assets: Mapping[str, Folder] | None = None,
        on_event: Listener = _ignore,
        **settings: Any,
    ) -> RunResult:
        """Makes a game, and writes its project to `out`, a new or empty folder. `settings` apply to this run alone.

        `assets` maps an asset's id, or "player" or "background", to an image file of your own.

        Bad input raises BadInput. Any run that starts returns a result, whose `status` says how it ended.
        """
        chosen, brief = self._settings(settings), checked_brief(brief)
        if seed is not None and not 0 <= seed < 2**32:
            raise BadInput("bad_seed", f"The seed must be from 0 to {2**32 - 1}.")
        if difficulty and difficulty not in BANDS:
            raise BadInput("bad_difficulty", f"The difficulty must be one of {', '.join(BANDS)}.")
        folder = None if out is None else Path(out).expanduser().absolute()
        if folder:
            require_empty(folder)
        given = {"seed": seed, "difficulty": difficulty, "assets": _uploads(assets) if assets else None}
        request = new_request(brief, chosen, folder, {key: value for key, value in given.items() if value is not None})
        state = RunState(run_id=f"run-{secrets.token_hex(6)}", game_id=f"game-{secrets.token_hex(5)}", request=request)
        return self._delivered(self._started().make(state, chosen.endpoint(), on_event), folder)

    def resume(self, run_id: str, *, on_event: Listener = _ignore, **settings: Any) -> RunResult:
        """Goes on with a run that was blocked, cancelled or killed. No recorded model call is made again."""
        chosen = self._settings(settings)
        with closing(Store(chosen.home)) as store:
            state = store.state(run_id)
        unfinished = state.status not in FINAL
        folder = Path(state.request.out) if state.request.out and unfinished else None
        if folder:
            require_empty(folder)
        return self._delivered(self._started().resume(run_id, chosen.endpoint(), on_event), folder)

    def check(self, folder: Folder) -> Verdict:
        """Builds a source project and runs the nine gates. It rewrites the folder's dist/ and proof/."""
        return check_project(Path(folder).expanduser(), lambda source: self._started().check(source))

    def curate_skills(self) -> list[Skill]:
        """Learns debug skills from this home's runs, and returns the new ones. It asks no model."""
        from playproof.studio.skills import Skills

        with closing(Store(self.settings.home)) as store:
            return Skills(self.settings.skills_folder).curate(store.finished_runs())

    def promote(self, game: Folder, name: str, about: str | None = None) -> Path:
        """Keeps a game, given by its id or its folder, as a recipe of your own. A folder must pass the gates."""
        from playproof.studio.cookbook import Cookbook, notes_for

        cookbook, folder, design = Cookbook(self.settings.skills_folder), Path(game).expanduser(), None
        cookbook.place_for(name)
        if folder.is_dir():
            if not (verdict := self.check(folder)).passed:
                raise BadInput("not_passing", f"Only a game that passes can be a recipe. {verdict.errors()[0][1]}")
            source = read_project(folder)
        else:
            with closing(Store(self.settings.home)) as store:
                source, design = store.current(str(game)).source, store.first_run(str(game)).draft.design
        return cookbook.add(name, source, notes_for(source, design, about))

    def sql(self, query: str) -> pyarrow.Table:
        """Runs a read-only DuckDB query on the ledger."""
        from playproof.studio.ledger import Ledger

        Store(self.settings.home).close()
        return Ledger(self.settings.home).sql(query)

    def close(self) -> None:
        """Stops every process that this Studio started. It starts them again if it is used again."""
        company, self._company = self._company, None
        if company:
            atexit.unregister(self.close)
            try:
                company.close()
            finally:
                EMBEDDED.release()

    def _settings(self, changes: dict[str, Any]) -> Settings:
        if fixed := next((name for name in _FIXED_AT_START if name in changes), None):
            raise BadInput("bad_setting", f'"{fixed}" is set when the Studio is made, not for one run.')
        # A URL for one run must not be sent the key that the Studio was given for its own.
        own = {"base_url": self.settings.base_url} if self._given.get("api_key") else {}
        return Settings.load(changes, self._given | own | {"home": self.settings.home})

    def _started(self) -> Company:
        with self._starting:
            if not self._company:
                Store(self.settings.home).close()
                toolchain.packages()
                EMBEDDED.acquire()
                try:
                    from playproof.actors.company import Company

                    self._company = Company(self.settings)
                except BaseException:
                    EMBEDDED.release()
                    raise
                atexit.register(self.close)
            return self._company

    def _delivered(self, result: RunResult, folder: Path | None) -> RunResult:
        if folder and result.game_id:
            with closing(Store(self.settings.home)) as store:
                made = store.current(result.game_id)
            try:
                write_source(folder, made.source)
                write_build(folder, made.source, made.build)
                write_proof(folder, made.proof, made.source, made.build)
            except (BadInput, OSError) as error:
                raise BadInput(
                    "out_unusable", f"The game is stored as {result.game_id}, but was not written: {error}"
                ) from None
            result.path = str(folder)
        return result
