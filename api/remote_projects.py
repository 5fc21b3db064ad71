"""A service's projects, behind the methods of the local ones."""

from typing import Any

import httpx2

from playproof.contracts.designer import DesignObject, Project, ProjectInfo, Simulation, Turn
from playproof.remote import Remote
from playproof.studio.designer.workspace import object_id, project_name


class RemoteProjects:
    def __init__(self, service: Remote) -> None:
        self._service = service

    def _ask(self, method: str, project: str, *path: str, **more: Any) -> httpx2.Response:
        return self._service.ask(method, "designer", "projects", project_name(project), *path, **more)

    def _of_object(self, method: str, project: str, name: str, *path: str, **more: Any) -> bytes:
        return self._ask(method, project, "objects", *object_id(name).split("/"), *path, **more).content

    def all(self) -> list[ProjectInfo]:
        return [ProjectInfo.model_validate(each) for each in self._service.ask("GET", "designer", "projects").json()]

    def project(self, project: str) -> Project:
        return Project.model_validate_json(self._ask("GET", project).content)

    def label(self, project: str, label: str) -> Project:
        return Project.model_validate_json(self._ask("PUT", project, json={"label": label}).content)

    def turns(self, project: str) -> list[Turn]:
        return [Turn.model_validate(each) for each in self._ask("GET", project, "turns").json()]

    def read(self, project: str, name: str) -> DesignObject:
        return DesignObject.model_validate_json(self._of_object("GET", project, name))

    def write(
        self, project: str, name: str, content: dict[str, Any], revision: str | None, whole: bool
    ) -> DesignObject:
        body = {"content": content, "revision": revision}
        return DesignObject.model_validate_json(self._of_object("PUT" if whole else "PATCH", project, name, json=body))

    def remove(self, project: str, name: str, revision: str) -> None:
        self._of_object("DELETE", project, name, params={"revision": revision})

    def simulate(self, project: str, name: str, what_if: dict[str, Any]) -> Simulation:
        return Simulation.model_validate_json(
            self._of_object("POST", project, name, "simulate", json={"whatIf": what_if})
        )

    def markdown(self, project: str) -> str:
        return self._ask("GET", project, "export").text

    def delete(self, project: str) -> None:
        self._ask("DELETE", project)
