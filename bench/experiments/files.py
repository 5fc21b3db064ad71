"""What a batch gives to keep: its report, with the pages that this links to, and its tables."""

import base64
import re
from functools import cached_property
from pathlib import Path

from playproof.bench.experiments import pages, tables
from playproof.bench.experiments.analysis import Capacity, summary
from playproof.contracts.batch import BatchInfo, Trial
from playproof.contracts.errors import BadInput
from playproof.contracts.run import FINAL
from playproof.contracts.summary import Summary
from playproof.runtime.project import INDEX_HTML
from playproof.studio.store import Store

REPORT, MANIFEST, PARQUET = "report.html", "manifest.json", "results.parquet"
MOST_CARDS = 400
_PAGE = re.compile(r"(games|dumps)/(run-[0-9a-f]{12})\.html")


class Files:
    def __init__(self, store: Store, info: BatchInfo, capacity: Capacity) -> None:
        self._store, self._info, self._capacity = store, info, capacity

    @cached_property
    def _trials(self) -> list[Trial]:
        return self._store.batches.trials(self._info.batch_id)

    @cached_property
    def summary(self) -> Summary:
        return summary(self._info, self._trials, self._capacity)

    @cached_property
    def _cards(self) -> list[pages.Card]:
        """Of a large batch, the first of each kind, with up to half the places for runs that gave no game."""
        ended = [each for each in self._trials if each.outcome.status in (*FINAL, "blocked")]
        good, bad = ([each for each in ended if (each.outcome.status == "succeeded") == kind] for kind in (True, False))
        bad = bad[: max(MOST_CARDS // 2, MOST_CARDS - len(good))]
        chosen = {each.outcome.run_id for each in [*bad, *good[: MOST_CARDS - len(bad)]]}
        return [self._card(each) for each in ended if each.outcome.run_id in chosen]

    def _card(self, trial: Trial) -> pages.Card:
        run, image = trial.outcome, self._store.batches.thumbnail(trial.outcome.run_id)
        folder = "games" if run.status == "succeeded" else "dumps"
        link = f"{folder}/{run.run_id}.html" if self._store.result(run.run_id) else None  # or it has been deleted
        return pages.Card(trial, link, base64.b64encode(image).decode() if image else None)

    def _best_attempt(self, run_id: str) -> Path | None:
        page = self._store.home / "dumps" / run_id / "best" / INDEX_HTML
        return page if page.is_file() else None

    def names(self) -> list[str]:
        runs = [card.trial.outcome.run_id for card in self._cards]
        attempts = [f"games/{run}.html" for run in runs if self._best_attempt(run)]
        links = [card.link for card in self._cards if card.link]
        return [MANIFEST, REPORT, "summary.json", "results.csv", PARQUET, *links, *attempts]

    def read(self, name: str) -> bytes:
        if name == MANIFEST:
            return self._info.model_dump_json(indent=2, include={"batch_id", "created_at", "manifest"}).encode()
        if name == REPORT:
            return pages.report(self.summary, self._cards).encode()
        if name == "summary.json":
            return self.summary.model_dump_json(indent=2).encode()
        if name in ("results.csv", PARQUET):
            return (tables.as_parquet if name == PARQUET else tables.as_csv)(tables.table(self._trials))
        if not (page := _PAGE.fullmatch(name)):
            raise BadInput("unknown_file", f'A batch has no file "{name[:100]}".')
        state, best = self._store.state(page[2]), self._best_attempt(page[2])
        if page[1] == "dumps":
            return pages.dump(state, self._store.calls(state.run_id), is_playable=bool(best)).encode()
        return best.read_bytes() if best else self._store.library.build(state.game_id, 1).html.encode()
