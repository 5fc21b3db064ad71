"""The eight contracts as JSON Schemas. `python -m playproof.contracts.export contracts/schemas` rewrites the files."""

import json
import sys
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from playproof.contracts.assets import AssetSpec
from playproof.contracts.build import BuildRequest, BuildResult
from playproof.contracts.package import GamePackage
from playproof.contracts.patch import ModifyPatch
from playproof.contracts.run import RunResult, RunState
from playproof.contracts.source import Game
from playproof.contracts.storage import StoredSource
from playproof.contracts.trace import Trace

CONTRACTS: dict[str, Any] = {
    "source-project.v1": Game,
    "source-storage.v1": StoredSource,
    "game-package.v1": GamePackage,
    "run-state.v1": RunState | RunResult,
    "asset-spec.v1": AssetSpec,
    "modify-patch.v1": ModifyPatch,
    "build.v1": BuildRequest | BuildResult,
    "trace-and-cost.v1": Trace,
}


def schema_text(name: str) -> str:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **TypeAdapter(CONTRACTS[name]).json_schema()}
    return json.dumps(schema, indent=1) + "\n"


if __name__ == "__main__":
    for contract in CONTRACTS:
        Path(sys.argv[1], f"{contract}.json").write_text(schema_text(contract), encoding="utf-8")
