from collections import OrderedDict

from playproof.contracts.build import BuildRequest, BuildResult
from playproof.runtime.build import build, build_input_hash

_KEPT = 32


class Builder:
    """Builds, and remembers recent results by buildInputHash."""

    def __init__(self) -> None:
        self._recent: OrderedDict[str, BuildResult] = OrderedDict()

    def run(self, request: BuildRequest) -> BuildResult:
        key = build_input_hash(request)
        self._recent[key] = self._recent.pop(key) if key in self._recent else build(request)
        if len(self._recent) > _KEPT:
            self._recent.popitem(last=False)
        return self._recent[key]
