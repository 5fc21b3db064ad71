"""The reference for `rt` and the standard behaviours, read from their TypeScript types."""

import re
from dataclasses import dataclass
from functools import cache

from playproof.runtime.toolchain import WEB


@dataclass(frozen=True)
class Param:
    type: str
    required: bool


@dataclass(frozen=True)
class StandardBehavior:
    reference: str
    params: dict[str, Param]


@cache
def api_reference() -> str:
    text = (WEB / "api.ts").read_text(encoding="utf-8").split("\n\n", 1)[1]
    return re.sub(r"\n+", "\n", re.sub(r"^(export | +)", "", text, flags=re.MULTILINE)).strip()


@cache
def members(interface: str) -> list[str]:
    body = (WEB / "api.ts").read_text(encoding="utf-8").split(f"interface {interface} ")[1].split("\n}")[0]
    return re.findall(r"^  (?:readonly )?(\w+)[?<(:]", body, flags=re.MULTILINE)


@cache
def standard_behaviors() -> dict[str, StandardBehavior]:
    found = {}
    for path in sorted((WEB / "behaviors").glob("*.ts")):
        pattern = r"/\*\*((?:(?!\*/).)*)\*/\nexport interface Params \{\n(.*?)\n\}"
        if match := re.search(pattern, path.read_text(encoding="utf-8"), flags=re.DOTALL):
            about = " ".join(match[1].replace("\n *", " ").split())
            rows = re.findall(r"^  (\w+)(\??): (.+?);(?: // (.+))?$", match[2], flags=re.MULTILINE)
            shape = ", ".join(f"{name}{mark}: {kind}" + (note and f" ({note})") for name, mark, kind, note in rows)
            params = {name: Param(kind, required=not mark) for name, mark, kind, _ in rows}
            found[path.stem] = StandardBehavior(f"{path.stem} {{{shape}}}\n  {about}", params)
    return found
