"""Routes for the designer."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import Field

from playproof.contracts.base import Contract
from playproof.contracts.designer import DesignObject, Project, ProjectInfo, Simulation, Turn
from playproof.contracts.orders import Say
from playproof.contracts.run import RunResult
from playproof.serve.runs import Key, accepted
from playproof.serve.service import Here

router = APIRouter(tags=["designer"], prefix="/designer")
_PROJECT = "/projects/{project}"
_OBJECT = f"{_PROJECT}/objects/{{kind}}/{{name}}"
_INERT = {"Content-Security-Policy": "default-src 'none'; sandbox"}


class Labelling(Contract):
    label: str | None = None


class Writing(Contract):
    content: dict[str, Any]
    revision: str | None = Field(None, max_length=64)
    """The one that you read. Leave it out to create the object. A stale one gets 409."""


class WhatIf(Contract):
    what_if: dict[str, Any] = Field(default_factory=dict)
    """A patch to its params, for this run alone."""


_AS_IT_IS, _NO_LABEL = WhatIf(), Labelling()


@router.post("/messages", status_code=202)
async def say(order: Say, service: Here, response: Response, key: Key = None) -> RunResult:
    """Start a turn. It is a run, whose events are its steps and whose result has the `reply`."""
    return await accepted(order, key, service, response)


@router.get("/projects")
def projects(service: Here) -> list[ProjectInfo]:
    return service.projects.all()


@router.put(_PROJECT)
def label(project: str, service: Here, body: Labelling = _NO_LABEL) -> Project:
    """Create a project, or set its status label."""
    return service.projects.label(project, body.label)


@router.get(_PROJECT)
def whole(project: str, service: Here) -> Project:
    return service.projects.project(project)


@router.delete(_PROJECT, status_code=204)
def delete(project: str, service: Here) -> None:
    """Its games stay."""
    service.projects.delete(project)


@router.get(f"{_PROJECT}/turns")
def turns(project: str, service: Here, latest: Annotated[int | None, Query(ge=1, lt=2**31)] = None) -> list[Turn]:
    return service.projects.turns(project, latest)


@router.get(f"{_PROJECT}/export", response_class=Response, responses={200: {"content": {"text/markdown": {}}}})
def export(project: str, service: Here) -> Response:
    return Response(service.projects.markdown(project), media_type="text/markdown", headers=_INERT)


@router.get(_OBJECT)
def read(project: str, kind: str, name: str, service: Here) -> DesignObject:
    return service.projects.read(project, f"{kind}/{name}")


@router.patch(_OBJECT)
def patch(project: str, kind: str, name: str, body: Writing, service: Here) -> DesignObject:
    """Change the fields that are given. null removes one."""
    return service.projects.write(project, f"{kind}/{name}", body.content, body.revision, whole=False)


@router.put(_OBJECT)
def replace(project: str, kind: str, name: str, body: Writing, service: Here) -> DesignObject:
    return service.projects.write(project, f"{kind}/{name}", body.content, body.revision, whole=True)


@router.delete(_OBJECT, status_code=204)
def remove(project: str, kind: str, name: str, revision: str, service: Here) -> None:
    service.projects.remove(project, f"{kind}/{name}", revision)


@router.post(f"{_OBJECT}/simulate")
def simulate(project: str, kind: str, name: str, service: Here, body: WhatIf = _AS_IT_IS) -> Simulation:
    return service.projects.simulate(project, f"{kind}/{name}", body.what_if)


@router.get(f"{_OBJECT}/picture", response_class=Response, responses={200: {"content": {"image/*": {}}}})
def picture(project: str, kind: str, name: str, service: Here) -> Response:
    data, media_type = service.projects.picture(project, f"{kind}/{name}")
    return Response(data, media_type=media_type, headers=_INERT)
