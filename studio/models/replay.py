"""Recordings for the `replay:` model: a run in this home, a dump, or a folder of reply files."""

import re
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from playproof.contracts.errors import BadInput, Blocked
from playproof.contracts.run import RunRequest, RunState
from playproof.contracts.trace import Call, Reply, Usage
from playproof.studio.models.model import RUN_ID
from playproof.studio.store import Store

_REPLY_FILE = re.compile(r"(?P<place>\d+(\.\d+)?)-(?P<role>[a-z]+(\.[a-z]+)?)(-[0-9a-f]+)?\.reply\.md")


@dataclass(frozen=True)
class Tape:
    replies: list[tuple[str, Reply]]
    """Each with its role, in order."""
    request: RunRequest | None = None

    def reply(self, role: str, answered: list[Call]) -> Reply:
        """Replies go by role and order, so a tape outlives changes to the prompts and the graph."""
        own = [reply for name, reply in self.replies if name == role]
        used = sum(call.role == role and call.reply is not None for call in answered)
        if used >= len(own):
            cause = "so this run has gone another way than the recorded one"
            raise Blocked("replay_ended", f"The recording has no reply {used + 1} from {role}, {cause}.")
        return own[used].model_copy(update={"usage": Usage(cost=0)})


def _of_calls(calls: list[Call], state: RunState) -> Tape:
    return Tape([(call.role, call.reply) for call in calls if call.reply], state.request)


def _of_folder(folder: Path) -> Tape:
    if (folder / "calls.jsonl").is_file():
        calls = [Call.model_validate_json(line) for line in (folder / "calls.jsonl").read_bytes().splitlines()]
        return _of_calls(calls, RunState.model_validate_json((folder / "run.json").read_bytes()))
    named = [match for path in folder.iterdir() if (match := _REPLY_FILE.fullmatch(path.name))]
    if len({match.group("place", "role") for match in named}) < len(named):
        raise BadInput("bad_recording", f"{folder} holds the replies of several runs: keep those of one.")
    named.sort(key=lambda match: [int(part) for part in match["place"].split(".")])
    return Tape([(match["role"], Reply(text=(folder / match[0]).read_text("utf-8-sig"))) for match in named])


def load_tape(recording: str, store: Store) -> Tape:
    try:
        if RUN_ID.fullmatch(recording):
            tape = _of_calls(store.calls(recording), store.state(recording))
        else:
            tape = _of_folder(Path(recording))
    except (OSError, UnicodeDecodeError, ValidationError) as error:
        cause = error.strerror if isinstance(error, OSError) else "one of its files is damaged"
        raise BadInput(
            "bad_recording", f"{recording} is not a run's id, a dump or a folder of replies: {cause}."
        ) from None
    if not tape.replies:
        raise BadInput("bad_recording", f"{recording} holds no reply from a model.")
    return tape
