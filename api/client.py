"""`Studio`: Playproof from Python."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from pydantic import BaseModel, ValidationError

from playproof import notebook
from playproof.actors.office import Listener, Office
from playproof.contracts.batch import BatchInfo, BatchOrder
from playproof.contracts.design import Design
from playproof.contracts.designer import ProjectInfo
from playproof.contracts.errors import BadInput
from playproof.contracts.library import FeedItem, GameHistory, GameInfo
from playproof.contracts.orders import MAX_UPLOADS, Create, DraftOrder, Extend, Generate, Modify, Order, Say
from playproof.contracts.patch import ModifyPatch
from playproof.contracts.run import FINAL, RunRequest, RunResult
from playproof.contracts.source import Source
from playproof.contracts.trace import Event
from playproof.contracts.verdict import Invalid, Verdict
from playproof.runtime import export, project
from playproof.studio.diffs import diff
from playproof.studio.settings import Settings

if TYPE_CHECKING:
    import pyarrow

    from playproof.batch import Batch, Watcher
    from playproof.bench.experiments.lab import Lab
    from playproof.project import Project
    from playproof.remote import Remote
    from playproof.remote_lab import RemoteLab
    from playproof.remote_projects import RemoteProjects
    from playproof.studio.designer.projects import Projects
    from playproof.studio.skills import Skill

Folder = str | PathLike[str]
_Kind = TypeVar("_Kind", bound=BaseModel)
Pictures = Mapping[str, Folder] | None
_FIXED_AT_START = {"home", "skills", "browser", "role_actors", "gate_actors", "max_running", "max_queued"}
_FIXED_AT_START |= {"otlp_endpoint", "ray_address", "mcp_servers"}


def _ignore(event: Event) -> None:
    pass


def _empty(out: Folder | None) -> Path | None:
    folder = None if out is None else Path(out).expanduser().absolute()
    if folder:
        project.require_empty(folder)
    return folder


def _read(folder: Path) -> Source:
    try:
        return project.read_project(folder)
    except Invalid as invalid:
        raise BadInput("bad_project", f"{folder} cannot be read. {invalid}") from None


def _named(game: Folder) -> dict[str, object]:
    folder = Path(game).expanduser()
    return {"source": _read(folder)} if folder.is_dir() else {"game_id": str(game)}


def _validated(kind: type[_Kind], given: Mapping[str, object]) -> _Kind:
    try:
        return kind.model_validate({name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        raise BadInput.of(error.errors()) from None


class Studio:
    """Makes, changes and publishes games.

    `Studio()` does the work itself: its actors and browser start on first use, and stay warm until it is closed.
    Keyword arguments are settings, such as `model`, `base_url`, `api_key` and `home`.

    `Studio(url)` is a client of `playproof serve`, and takes only a `token`.
    """

    def __init__(self, url: str | None = None, **settings: Any) -> None:
        self._given = settings
        self.settings = Settings.load(settings)
        self._office: Office | Remote = Office(self.settings) if url is None else self._connect(url)

    def _connect(self, url: str) -> Remote:
        from playproof.remote import Remote

        if own := next((name for name in self._given if name != "token"), None):
            raise BadInput("bad_setting", f'"{own}" is the service\'s own setting, so set it there.')
        if not url.startswith(("http://", "https://")):
            raise BadInput("bad_setting", "A service's URL looks like http://127.0.0.1:8000.")
        return Remote(url, self.settings.token.get_secret_value() if self.settings.token else None)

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
        assets: Pictures = None,
        on_event: Listener = _ignore,
        **settings: Any,
    ) -> RunResult:
        """Makes a game, and writes its project to `out`, a new or empty folder. `settings` apply to this run alone.

        `assets` maps an asset's id, or "player" or "background", to an image file of your own.

        Bad input raises BadInput. Any run that starts returns a result, whose `status` says how it ended.
        """
        fields = {"brief": brief, "seed": seed, "difficulty": difficulty, "assets": self._uploaded(assets)}
        return self._run(Create, fields, out, on_event, settings)

    def make_many(
        self,
        briefs: Folder | Iterable[object],
        *,
        variants: Mapping[str, Mapping[str, object]] | None = None,
        vary: Mapping[str, Sequence[object]] | None = None,
        repeats: int = 1,
        max_cost: float | None = None,
        pilot: int | None = None,
        seed: int = 0,
        name: str = "",
        wait: bool = True,
        on_progress: Watcher | None = None,
        **settings: Any,
    ) -> Batch:
        """Makes a game of each brief. The same call again gives the same batch, and goes on with it.

        `briefs` is a file, "suite" for the built-in ones, or a list of texts, or of dicts with a "brief" and labels.
        `variants` names sets of settings to compare, and `vary` gives settings with the values to try for each.
        `max_cost` is for the whole batch. `pilot` runs only that many briefs, and projects the rest.
        """
        from playproof.bench.experiments.briefs import SUITE, from_file, from_list

        if isinstance(briefs, str | PathLike):
            rows = from_file(SUITE if briefs == "suite" else Path(briefs).expanduser())
        else:
            rows = from_list(briefs)
        fields = {"variants": variants, "vary": vary, "repeats": repeats, "max_cost": max_cost, "pilot": pilot}
        order = _validated(BatchOrder, fields | {"briefs": rows, "seed": seed, "name": name})
        self._settings(settings)  # which refuses those that are a service's own
        batch = self.batch(self._lab.order(order, settings).batch_id)
        if wait:
            return batch.wait(on_progress)
        self._lab.ensure(batch.id)
        return batch

    def batch(self, batch_id: str) -> Batch:
        """Attaches to a batch, whoever started it."""
        from playproof.batch import Batch

        return Batch(self._lab, self._lab.info(batch_id).batch_id)

    def batches(self) -> list[BatchInfo]:
        """The newest first."""
        return self._lab.all()

    def design(
        self,
        message: str = "",
        *,
        project: str,
        plan: bool | None = None,
        accept: bool = False,
        on_event: Listener = _ignore,
        **settings: Any,
    ) -> RunResult:
        """Says something to the designer. The result has its `reply`, its `file_refs` and what is `pending`.

        While something is pending, a message is the answer. With `plan`, nothing changes until you `accept` a plan.
        """
        fields = {"project": project, "message": message, "plan": plan, "accept": accept}
        return self._run(Say, fields, None, on_event, settings)

    def project(self, name: str) -> Project:
        """A project of the designer's, to read, edit, simulate and build. It is created by its first change."""
        from playproof.project import Project

        def act(fields: dict[str, object], on_event: Listener | None, settings: dict[str, Any]) -> RunResult:
            return self._run(Say, {"project": name, **fields}, None, on_event or _ignore, settings)

        return Project(self._projects, name, act)

    def projects(self) -> list[ProjectInfo]:
        """The most recently changed first."""
        return self._projects.all()

    def play(self, game_id: str, version: int | None = None, *, proof: bool = False) -> notebook.Playable:
        """A notebook shows it as the game, or with `proof` as its recorded win."""
        made = self._office.library.version(game_id, version)
        recording = made.proof.recording if proof else None
        return notebook.Playable(
            project.replay_page(made.source, made.build, recording) if recording else made.build.html
        )

    def draft(self, brief: str, *, seed: int | None = None, on_event: Listener = _ignore, **settings: Any) -> RunResult:
        """Writes a design, and stops. It is the result's `design`."""
        return self._run(DraftOrder, {"brief": brief, "seed": seed}, None, on_event, settings)

    def generate(
        self,
        draft_id: str,
        design: Design | None = None,
        *,
        out: Folder | None = None,
        on_event: Listener = _ignore,
        **settings: Any,
    ) -> RunResult:
        """Makes the game of a draft's run, from its own design or from your changed one."""
        return self._run(Generate, {"draft_id": draft_id, "design": design}, out, on_event, settings)

    def modify(
        self,
        game: Folder,
        request: str | None = None,
        *,
        set: Mapping[str, object] | None = None,
        assets: Pictures = None,
        module: str | None = None,
        patch: ModifyPatch | Mapping[str, object] | None = None,
        base: int | None = None,
        out: Folder | None = None,
        on_event: Listener = _ignore,
        **settings: Any,
    ) -> RunResult:
        """Changes a game, given by its id or its folder. A success is a new preview version; a failure changes nothing.

        `set` maps config keys or JSON pointers to values. With `module`, the request may change only that behaviour.
        """
        fields = {"request": request, "set": set, "module": module, "patch": patch, "base_version": base}
        return self._run(Modify, _named(game) | fields | {"assets": self._uploaded(assets)}, out, on_event, settings)

    def extend(
        self,
        game: Folder,
        request: str,
        *,
        base: int | None = None,
        out: Folder | None = None,
        on_event: Listener = _ignore,
        **settings: Any,
    ) -> RunResult:
        """Adds a mechanic or a level, as `modify` would, and removes nothing."""
        return self._run(Extend, _named(game) | {"request": request, "base_version": base}, out, on_event, settings)

    def resume(self, run_id: str, *, on_event: Listener = _ignore, **settings: Any) -> RunResult:
        """Goes on with a run that was blocked, cancelled or killed. No recorded model call is made again."""
        if own := next((name for name in settings if name in RunRequest.model_fields), None):
            raise BadInput("bad_setting", f'A run keeps the "{own}" that it began with: for another, start a new run.')
        state = self._office.store.state(run_id) if isinstance(self._office, Office) else None
        folder = _empty(state.request.out if state and state.status not in FINAL else None)
        return self._delivered(self._office.resume(run_id, self._settings(settings), on_event), folder)

    def result(self, run_id: str) -> RunResult:
        """So far, if the run has not stopped."""
        return self._shown(self._office.result(run_id))

    def cancel(self, run_id: str) -> RunResult:
        return self._office.cancel(run_id)

    def check(self, folder: Folder) -> Verdict:
        """Builds a source project and runs the nine gates. It rewrites the folder's dist/ and proof/."""
        return project.check_project(Path(folder).expanduser(), self._office.check)

    def games(self) -> list[GameInfo]:
        """The most recently changed first."""
        return self._office.library.games()

    def game(self, game_id: str) -> GameHistory:
        """With its versions and reviews."""
        return self._office.library.game(game_id)

    def diff(self, game_id: str, version: int | None = None, base: int | None = None) -> str:
        """A unified diff: of the latest version, and from the one that it was made from, unless they are named."""
        game, library = self.game(game_id), self._office.library
        version = game.latest_version if version is None else version
        after = library.version(game_id, version).source
        return diff(library.version(game_id, game.base_of(version) if base is None else base).source, after)

    def accept(self, game_id: str, version: int | None = None) -> GameHistory:
        """Makes a version current: the latest, or an earlier one to go back."""
        return self._office.library.accept(game_id, version)

    def delete(self, game_id: str) -> None:
        self._office.library.delete(game_id)

    def export(self, game: Folder, out: Folder, version: int | None = None) -> Path:
        """Writes a folder that builds with npm alone, or if `out` ends in .zip, a zip for a game portal."""
        path, folder = Path(out).expanduser().absolute(), Path(game).expanduser()
        if folder.is_dir() and version is not None:
            raise BadInput("bad_request", "A folder has no versions: to export one, name the game's id.")
        if folder.is_dir():
            source, built = _read(folder), project.build_project(folder)
        else:
            source, built = (made := self._office.library.version(str(game), version)).source, made.build
        if path.suffix.lower() != ".zip":
            project.write_files(path, export.npm_project(source))
        elif path.exists():
            raise BadInput("out_exists", f"{path} exists, so choose another name.")
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(export.zipped(export.portal_files(built)))
        return path

    def publish(self, game_id: str, version: int | None = None, *, reviewed_by: str | None = None) -> FeedItem:
        """Reviews the current version for safety, and puts it in the feed. With no model, a person must review it."""
        return self._office.publish(game_id, version, reviewed_by)

    def unpublish(self, game_id: str) -> None:
        self._office.library.unpublish(game_id)

    def feed(self) -> list[FeedItem]:
        return self._office.library.feed()

    def curate_skills(self) -> list[Skill]:
        """Learns debug skills from this home's runs, and returns the new ones. It asks no model."""
        from playproof.studio.skills import Skills

        return Skills(self.settings.skills_folder).curate(self._local().store.finished_runs())

    def promote(self, game: Folder, name: str, about: str | None = None) -> Path:
        """Keeps a game, given by its id or its folder, as a recipe of your own. A folder must pass the gates."""
        from playproof.studio.cookbook import Cookbook, notes_for

        office, cookbook, folder, design = (
            self._local(),
            Cookbook(self.settings.skills_folder),
            Path(game).expanduser(),
            None,
        )
        cookbook.place_for(name)
        if folder.is_dir():
            if not (verdict := self.check(folder)).passed:
                raise BadInput("not_passing", f"Only a game that passes can be a recipe. {verdict.errors()[0][1]}")
            source = _read(folder)
        else:
            history = self.game(str(game))
            source = office.library.source(history.game_id)
            design = office.store.state(history.versions[history.version - 1].run_id).draft.design
        return cookbook.add(name, source, notes_for(source, design, about))

    def sql(self, query: str) -> pyarrow.Table:
        """Runs a read-only DuckDB query on the ledger."""
        return self._office.sql(query)

    def close(self) -> None:
        """Stops every process that this Studio started. It starts them again if it is used again."""
        self._office.close()

    @cached_property
    def _lab(self) -> Lab | RemoteLab:
        if isinstance(self._office, Office):
            from playproof.bench.experiments.lab import Lab

            return Lab(self._office, self._settings)
        from playproof.remote_lab import RemoteLab

        return RemoteLab(self._office)

    @cached_property
    def _projects(self) -> Projects | RemoteProjects:
        if isinstance(self._office, Office):
            from playproof.studio.designer.projects import Projects

            return Projects(self._office.store)
        from playproof.remote_projects import RemoteProjects

        return RemoteProjects(self._office)

    def _local(self) -> Office:
        if not isinstance(self._office, Office):
            raise BadInput(
                "not_local", "Skills and recipes are files of the service's home, so do this on its machine."
            )
        return self._office

    def _settings(self, changes: dict[str, Any]) -> Settings:
        if fixed := next((name for name in changes if name in _FIXED_AT_START), None):
            raise BadInput("bad_setting", f'"{fixed}" is set when the Studio is made, not for one run.')
        if not isinstance(self._office, Office) and (
            own := next((name for name in changes if changes[name] is not None), None)
        ):
            raise BadInput("bad_setting", f'"{own}" is the service\'s own setting. A run may have only max_cost.')
        # A URL for one run must not be sent the key that the Studio was given for its own.
        own_url = {"base_url": self.settings.base_url} if self._given.get("api_key") else {}
        return Settings.load(changes, self._given | own_url | {"home": self.settings.home})

    def _uploaded(self, assets: Pictures) -> dict[str, str] | None:
        if not assets:
            return None
        from playproof.runtime.images import file_bytes

        if len(assets) > MAX_UPLOADS:
            raise BadInput("too_many_assets", f"A game may be given at most {MAX_UPLOADS} pictures.")
        paths = {name: Path(path).expanduser() for name, path in assets.items()}
        return {name: self._office.upload(file_bytes(path), str(path)) for name, path in paths.items()}

    def _run(
        self,
        kind: type[Order],
        fields: Mapping[str, object],
        out: Folder | None,
        tell: Listener,
        settings: dict[str, Any],
    ) -> RunResult:
        given = {**fields, **{name: settings.pop(name, None) for name in ("max_cost", "metadata")}}
        order = _validated(kind, given)
        chosen, folder = self._settings(settings), _empty(out)
        return self._delivered(self._office.run(order, chosen, folder, tell), folder)

    def _delivered(self, result: RunResult, folder: Path | None) -> RunResult:
        if folder and result.game_id and result.version:
            made = self._office.library.version(result.game_id, result.version)
            try:
                project.write_source(folder, made.source)
                project.write_build(folder, made.source, made.build)
                project.write_proof(folder, made.proof, made.source, made.build)
            except (BadInput, OSError) as error:
                cause = f"The game is stored as {result.game_id}, but was not written: {error}"
                raise BadInput("out_unusable", cause) from None
            result.path = str(folder)
        return self._shown(result)

    def _shown(self, result: RunResult) -> RunResult:
        if notebook.is_here() and result.game_id and result.version:
            unmet = "".join(f" Not done: {each}." for each in result.unmet)
            caption = f"{result.title} ({result.game_id}, version {result.version}), by {result.model}.{unmet}"
            result._html = notebook.Playable(self.play(result.game_id, result.version).html, caption)._repr_html_()
        return result
