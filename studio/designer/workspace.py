"""A project's document: one JSON file for each object, at KIND/NAME.json."""

import json
import re
import shutil
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import Any

from filelock import FileLock
from pydantic import ValidationError

from playproof.contracts.base import digest
from playproof.contracts.designer import Content, DesignObject, FileRef
from playproof.contracts.errors import BadInput
from playproof.runtime.suggest import no_such
from playproof.studio.designer.patching import patched

MAX_OBJECTS = 500
MAX_OBJECT_BYTES = 20_000
KINDS = ("vision", "mechanics", "content", "art", "balance", "notes")
"""In the order of reading. There may be others."""
NOT_IN_THE_GAME = ("balance", "notes")
_PART = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)$)[^\W_][\w-]{0,47}")  # Windows reserves those
_PICTURE = re.compile(r"[0-9a-f]{16}")
Json = dict[str, Any]


def _spelled(text: str) -> str:
    """In one way, since a file system may ignore case and accents' forms."""
    return re.sub(r"\s+", "-", unicodedata.normalize("NFC", text).strip().lower())


def project_name(given: str) -> str:
    if not _PART.fullmatch(name := _spelled(given)):
        raise BadInput(
            "bad_name", "A project's name is up to 48 letters, digits, spaces and hyphens, such as moon-miner."
        )
    return name


def object_id(given: str) -> str:
    parts = _spelled(given).removesuffix(".json").split("/")
    if len(parts) != 2 or not all(map(_PART.fullmatch, parts)):
        raise BadInput("bad_id", "An object's id is KIND/NAME, in letters, digits and hyphens, such as mechanics/jump.")
    return "/".join(parts)


def kind_of(item: DesignObject | str) -> str:
    return (item if isinstance(item, str) else item.id).partition("/")[0]


def game_hash(objects: list[DesignObject]) -> str:
    return digest([(each.id, each.revision) for each in objects if kind_of(each) not in NOT_IN_THE_GAME])


def _checked(name: str, content: Any) -> DesignObject:
    """The revision is a hash, so an edit that someone makes in the file itself changes it too."""
    try:
        Content.model_validate(content)
        size = len(json.dumps(content, ensure_ascii=False, allow_nan=False).encode())
    except ValidationError as error:
        raise BadInput("bad_object", f"{name}: {BadInput.of(error.errors())}") from None
    except (ValueError, TypeError, RecursionError) as error:
        raise BadInput("bad_object", f"{name} cannot be written as JSON: {error}.") from None
    if size > MAX_OBJECT_BYTES:
        raise BadInput("bad_object", f"{name} has {size:,} bytes, and the limit is {MAX_OBJECT_BYTES:,}: split it.")
    return DesignObject(id=name, revision=digest(content)[:12], content=content)


class Workspace:
    def __init__(self, home: Path, project: str) -> None:
        self.name = project_name(project)
        self.folder = home / "designs" / self.name
        self._lock = FileLock(home / "designs" / f".{self.name}.lock")

    def _path(self, name: str) -> Path:
        if not (path := self.folder / name).resolve().is_relative_to(self.folder.resolve()):
            raise BadInput("bad_id", f"{name} is a link that leads out of the project.")
        return path

    def _ids(self) -> list[str]:
        names = [f"{path.parent.name}/{path.stem}" for path in self.folder.glob("[!.]*/[!.]*.json")]
        return sorted(names, key=lambda name: ((*KINDS, kind_of(name)).index(kind_of(name)), name))

    def find(self, given: str) -> DesignObject | None:
        path = self._path(f"{(name := object_id(given))}.json")
        try:
            if path.stat().st_size > 10 * MAX_OBJECT_BYTES:
                raise BadInput("bad_object", f"{path} is far over the limit of {MAX_OBJECT_BYTES:,} bytes.")
            return _checked(name, json.loads(path.read_text(encoding="utf-8-sig")))
        except FileNotFoundError:
            return None
        except (ValueError, RecursionError) as error:
            raise BadInput("bad_object", f"{path} is not JSON in UTF-8 ({error}): mend it or delete it.") from None

    def read(self, given: str) -> DesignObject:
        if not (found := self.find(given)):
            raise BadInput("unknown_object", no_such("object", given, self._ids()[:60]))
        return found

    def survey(self) -> tuple[list[DesignObject], dict[str, str]]:
        """Its objects, and the reason for each file that is not one."""
        objects: list[DesignObject] = []
        unreadable = {}
        for name in self._ids():
            try:
                if object_id(name) != name:
                    raise BadInput("bad_id", f"Rename {name}.json to {object_id(name)}.json.")
                objects += filter(None, [self.find(name)])
            except BadInput as error:
                unreadable[name] = error.message
        return objects, unreadable

    def objects(self) -> list[DesignObject]:
        """The whole document, or an error: a game must not be built from a part of it."""
        objects, unreadable = self.survey()
        for reason in unreadable.values():
            raise BadInput("bad_object", reason)
        return objects

    def patch(self, given: str, patch: Json, revision: str | None) -> tuple[DesignObject, FileRef | None]:
        """`revision` is the one that the writer has read, or None to create it."""
        return self._change(given, lambda content: patched(content, patch), revision)

    def replace(self, given: str, content: Json, revision: str | None) -> tuple[DesignObject, FileRef | None]:
        return self._change(given, lambda _: content, revision)

    def _change(
        self, given: str, change: Callable[[Json], Json], revision: str | None
    ) -> tuple[DesignObject, FileRef | None]:
        path = self._path(file := f"{(name := object_id(given))}.json")
        with self._lock:
            before = self.find(name)
            try:
                after = _checked(name, change(before.content if before else {}))
            except BadInput:
                self._require_fresh(name, before, revision)
                raise
            if before and before.revision == after.revision:
                return after, None  # nothing is lost, whoever wrote it first
            self._require_fresh(name, before, revision)
            if not before and len(self._ids()) >= MAX_OBJECTS:
                raise BadInput("too_many_objects", f"A project may have {MAX_OBJECTS} objects.")
            self._write(path, (json.dumps(after.content, ensure_ascii=False, indent=2) + "\n").encode())
        return after, FileRef(id=name, file=file, change="changed" if before else "created")

    def remove(self, given: str, revision: str | None) -> FileRef:
        with self._lock:
            before = self.read(given)
            self._require_fresh(before.id, before, revision)
            self._path(file := f"{before.id}.json").unlink()
        return FileRef(id=before.id, file=file, change="removed")

    def _require_fresh(self, name: str, now: DesignObject | None, revision: str | None) -> None:
        if revision != (now and now.revision):
            what = "has been removed" if not now else "has changed since it was read" if revision else "already exists"
            raise BadInput("stale_revision", f"{name} {what}, so nothing was written: read it again first.")

    def _write(self, path: Path, data: bytes) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        (draft := path.with_name(f".{path.stem}.tmp")).unlink(missing_ok=True)
        draft.write_bytes(data)
        draft.replace(path)  # a reader sees the old file or the new

    def keep_picture(self, webp: bytes) -> str:
        with self._lock:
            self._write(self._path(f"art/{(name := digest(webp.hex())[:16])}.webp"), webp)
        return name

    def picture(self, item: DesignObject) -> bytes | None:
        name = str(item.content.get("picture"))
        return (
            path.read_bytes()
            if _PICTURE.fullmatch(name) and (path := self._path(f"art/{name}.webp")).is_file()
            else None
        )

    def delete(self) -> None:
        with self._lock:
            if self.folder.is_symlink():
                self.folder.unlink()
            elif self.folder.exists():
                shutil.rmtree(self.folder)
