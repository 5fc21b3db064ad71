"""`Project`: a user's hold on one of the designer's projects, in this home or at a service."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from playproof.contracts import designer
from playproof.contracts.designer import DesignObject, Simulation, Turn
from playproof.contracts.run import RunResult

if TYPE_CHECKING:
    from playproof.actors.office import Listener
    from playproof.remote_projects import RemoteProjects
    from playproof.studio.designer.projects import Projects

    Act = Callable[[dict[str, object], Listener | None, dict[str, Any]], RunResult]


class Project:
    """None of this needs a model."""

    def __init__(self, projects: Projects | RemoteProjects, name: str, act: Act) -> None:
        self._projects, self.name, self._act = projects, name, act

    def info(self) -> designer.Project:
        """Its objects, its builds, its usage, and what the designer is waiting for."""
        return self._projects.project(self.name)

    def turns(self) -> list[Turn]:
        """The whole conversation."""
        return self._projects.turns(self.name)

    def label(self, label: str) -> designer.Project:
        return self._projects.label(self.name, label)

    def read(self, object_id: str) -> DesignObject:
        return self._projects.read(self.name, object_id)

    def write(self, object_id: str, patch: dict[str, Any], revision: str | None = None) -> DesignObject:
        """Creates an object or, given the revision that you read, patches it. A stale write raises BadInput."""
        return self._projects.write(self.name, object_id, patch, revision, whole=False)

    def remove(self, object_id: str, revision: str) -> None:
        self._projects.remove(self.name, object_id, revision)

    def simulate(self, object_id: str, what_if: dict[str, Any] | None = None) -> Simulation:
        """`what_if` is a patch to its params, for this run alone. A notebook shows the result as its chart."""
        return self._projects.simulate(self.name, object_id, what_if or {})

    def paint(self, object_id: str, *, on_event: Listener | None = None, **settings: Any) -> RunResult:
        return self._act({"paint": object_id}, on_event, settings)

    def build(self, *, on_event: Listener | None = None, **settings: Any) -> RunResult:
        """Its `reply` has the verdict and the bots' figures. The game is `info().builds[0].game_id`."""
        return self._act({"build": True}, on_event, settings)

    def markdown(self) -> str:
        return self._projects.markdown(self.name)

    def delete(self) -> None:
        """Its document and its conversation. Its games stay."""
        self._projects.delete(self.name)

    def __repr__(self) -> str:
        return f"<Project {self.name}>"
