"""modifyPatch: one change to one part of a stored version."""

from typing import Annotated, Literal, Self

from pydantic import Field, JsonValue, model_validator

from playproof.contracts.base import Contract, Id

VersionNumber = Annotated[int, Field(ge=1, lt=2**31)]


class Target(Contract):
    kind: Literal["asset", "config", "level", "behavior"]
    id: Id | None = None
    pointer: str | None = Field(None, pattern=r"^/")

    @model_validator(mode="after")
    def _one_address(self) -> Self:
        if (self.id is None) == (self.pointer is None):
            raise ValueError("a target has either an id or a pointer")
        return self


class ModifyPatch(Contract):
    base_version: VersionNumber
    target: Target
    mode: Literal["deterministic", "regenerate-module"]
    value: JsonValue = None
    request: str | None = None

    @model_validator(mode="after")
    def _mode_has_its_input(self) -> Self:
        if self.mode == "regenerate-module" and (self.target.kind != "behavior" or not self.request):
            raise ValueError("regenerate-module needs a behavior as its target, and a request")
        if self.mode == "deterministic" and (self.value is None or self.request):
            raise ValueError("a deterministic patch needs a value, and takes no request")
        return self
