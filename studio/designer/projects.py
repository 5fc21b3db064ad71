"""The projects of one home: all that needs no model. `Studio` and the service are both fronts for this."""

from contextlib import suppress
from itertools import groupby
from typing import Any

from playproof.contracts.designer import DesignObject, Project, ProjectInfo, Simulation, Turn
from playproof.contracts.errors import BadInput
from playproof.runtime.suggest import no_such
from playproof.studio.designer import kernels, pictures, writing
from playproof.studio.designer.designs import talk_id
from playproof.studio.designer.turns import turn_of
from playproof.studio.designer.workspace import Workspace, project_name
from playproof.studio.store import Store

LONGEST_LABEL = 40


class Projects:
    def __init__(self, store: Store) -> None:
        self._store, self._designs = store, store.designs

    def _known(self) -> dict[str, tuple[str, str]]:
        """A folder that someone has copied in is a project too."""
        found: dict[str, tuple[str, str]] = {}
        for folder in self._store.home.glob("designs/*/"):
            with suppress(BadInput):
                found |= {folder.name: ("", "")} if project_name(folder.name) == folder.name else {}
        return found | self._designs.known()

    def _existing(self, project: str) -> Workspace:
        if (workspace := Workspace(self._store.home, project)).name not in (known := self._known()):
            raise BadInput("unknown_project", no_such("project", project, list(known)[:60]))
        return workspace

    def _info(self, name: str, objects: list[DesignObject], label: str, updated_at: str) -> ProjectInfo:
        return ProjectInfo(name=name, title=writing.title_of(objects) or name, label=label, updated_at=updated_at)

    def all(self) -> list[ProjectInfo]:
        """The most recently changed first."""
        home = self._store.home
        found = [self._info(name, Workspace(home, name).survey()[0], *row) for name, row in self._known().items()]
        return sorted(found, key=lambda each: each.updated_at, reverse=True)

    def project(self, project: str) -> Project:
        name = (workspace := self._existing(project)).name
        (objects, unreadable), log = workspace.survey(), self._designs.log(name)
        return Project(
            **dict(self._info(name, objects, *self._known()[name])),
            objects=objects,
            unreadable=unreadable,
            pending=waiting[1] if (waiting := log.pending()) else None,
            planning=log.is_planning(),
            builds=self._designs.builds(name),
            usage=log.spending(),
        )

    def label(self, project: str, label: str | None) -> Project:
        """It creates the project if need be."""
        if label and (len(label) > LONGEST_LABEL or not label.isprintable()):
            raise BadInput("bad_label", f"A label is one line of up to {LONGEST_LABEL} characters.")
        self._designs.touch(project_name(project), label and label.strip())
        return self.project(project)

    def turns(self, project: str, latest: int | None = None) -> list[Turn]:
        """In their order."""
        log = self._designs.log(self._existing(project).name)
        runs = [list(entries) for _, entries in groupby(log.entries, lambda entry: entry.run_id)]
        return [turn_of(log, entries, self._store.result(entries[0].run_id)) for entries in runs[-(latest or 0) :]]

    def read(self, project: str, name: str) -> DesignObject:
        return self._existing(project).read(name)

    def write(
        self, project: str, name: str, content: dict[str, Any], revision: str | None, whole: bool
    ) -> DesignObject:
        workspace = Workspace(self._store.home, project)
        written, _ = (workspace.replace if whole else workspace.patch)(name, content, revision)
        self._designs.touch(workspace.name)
        return written

    def remove(self, project: str, name: str, revision: str) -> None:
        (workspace := self._existing(project)).remove(name, revision)
        self._designs.touch(workspace.name)

    def simulate(self, project: str, name: str, what_if: dict[str, Any]) -> Simulation:
        return kernels.simulate(self._existing(project), name, what_if)

    def picture(self, project: str, name: str) -> tuple[bytes, str]:
        workspace = self._existing(project)
        if not (found := pictures.picture_of(workspace, workspace.read(name))):
            raise BadInput("unknown_object", f"{name} has no picture yet.")
        return found

    def markdown(self, project: str) -> str:
        workspace = self._existing(project)
        return writing.markdown(workspace, self._designs.log(workspace.name).decisions())

    def delete(self, project: str) -> None:
        """Its games stay."""
        workspace = self._existing(project)
        self._store.library.purge(talk_id(workspace.name), may_be_busy=False)
        self._designs.forget(workspace.name)
        workspace.delete()
