"""The `folder:` model: each request is a file, and the reply is a file that someone puts beside it."""

import asyncio
from pathlib import Path

from playproof.contracts.base import digest
from playproof.contracts.errors import Blocked
from playproof.contracts.trace import Reply
from playproof.studio.models.model import Question, Quote
from playproof.studio.prompts import transcript

_POLL_SECONDS = 0.3


class FolderModel:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def quote(self, question: Question) -> Quote:
        return Quote()

    async def answer(self, question: Question, output_cap: int) -> Reply:
        prompt = transcript(question.messages, question.tools)
        # The hash keeps runs that share a folder apart, and an old reply from answering a new prompt.
        stem = f"{question.key}-{digest(prompt)[:8]}"
        reply = self._folder / f"{stem}.reply.md"
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            for number, image in enumerate(question.messages[-1].images, 1):
                (self._folder / f"{stem}.{number}.jpg").write_bytes(image)
            (self._folder / f"{stem}.prompt.md").write_text(prompt, encoding="utf-8")
            earlier = b""
            # Two equal reads in a row show that the writer has finished.
            while not (data := reply.read_bytes() if reply.exists() else b"") or data != earlier:
                earlier = data
                await asyncio.sleep(_POLL_SECONDS)
            return Reply(text=data.decode("utf-8-sig"))
        except UnicodeDecodeError:
            raise Blocked("not_utf8", f"{reply} is not UTF-8 text: save it as UTF-8.") from None
        except OSError as error:
            raise Blocked("folder_unusable", f"{self._folder} cannot hold prompts: {error.strerror}.") from None
