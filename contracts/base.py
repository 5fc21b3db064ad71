"""What all contracts share: camelCase JSON, closed objects, and one way to hash."""

import hashlib
import json
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat
from pydantic.alias_generators import to_camel

Number = int | FiniteFloat
Id = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_-]{0,63}$")]
Ref = Annotated[str, Field(pattern=r"^\$\w+(\.[\w-]+)*$", description="A live value, such as $config.speed.")]
Color = Annotated[
    str, Field(pattern=r"^(#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})|[a-z]+|rgba?\([\d\s.,%]+\))$")
]
Sha256 = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


class Contract(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        extra="forbid",
        ser_json_bytes="base64",
        val_json_bytes="base64",
        use_attribute_docstrings=True,
        defer_build=True,  # most actors touch few contracts, and all of them start at once
    )

    def brief_json(self) -> dict[str, Any]:
        """The JSON form without defaults, as a person would write it."""
        return self.model_dump(mode="json", exclude_defaults=True)


def _as_javascript_reads_it(text: str) -> float:
    """40.0 is 40, but -0.0 is not 0."""
    number = float(text)
    return int(number) if number.is_integer() and text != "-0.0" else number


def digest(value: object) -> str:
    """The sha256 of a JSON value. Key order counts, because it sets the order of updates in a game."""
    plain = json.loads(json.dumps(value), parse_float=_as_javascript_reads_it)
    return hashlib.sha256(json.dumps(plain, separators=(",", ":")).encode()).hexdigest()
