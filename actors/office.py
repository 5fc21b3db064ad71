"""Takes orders for one home and sees them through. `Studio` and the service are both fronts for this."""

from __future__ import annotations

import atexit
import os
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from playproof.actors.embedded import EMBEDDED
from playproof.contracts.base import digest
from playproof.contracts.build import BuildResult
from playproof.contracts.errors import BadInput, Blocked, PlayproofError
from playproof.contracts.library import FeedItem
from playproof.contracts.orders import Order
from playproof.contracts.run import COMPOSER, FINAL, RunResult, RunState
from playproof.contracts.source import Source
from playproof.contracts.trace import Event
from playproof.contracts.verdict import Proof
from playproof.runtime import toolchain
from playproof.studio import pins
from playproof.studio.accounts import result_of
from playproof.studio.library import Library
from playproof.studio.settings import Settings
from playproof.studio.store import SERVICE, Store

if TYPE_CHECKING:
    import pyarrow

    from playproof.actors.company import Company
    from playproof.studio.ledger import Ledger

Listener = Callable[[Event], None]
_POLL_SECONDS = 0.02
_ENSURE_SECONDS = 1
_CANCEL_SECONDS = 5


class Office:
    def __init__(self, settings: Settings, owner: str | None = None) -> None:
        self.settings, self.owner = settings, owner or f"studio-{secrets.token_hex(4)}"
        self._room = settings.max_running + settings.max_queued
        self._company: Company | None = None
        self._starting = threading.Lock()

    @cached_property
    def store(self) -> Store:
        return Store(self.settings.home)

    @property
    def library(self) -> Library:
        return self.store.library

    @cached_property
    def _ledger(self) -> Ledger:
        from playproof.studio.ledger import Ledger

        return Ledger(self.store.home)

    def company(self, model: str | None = None) -> Company:
        """It starts on first use, and stays warm. With `model`, it is ready to make games with that."""
        with self._starting:
            if not self._company:
                Store(self.settings.home).close()  # a home that cannot be used is reported before Ray starts
                toolchain.packages()
                EMBEDDED.acquire(self.settings.ray_address)
                try:
                    from playproof.actors.company import Company

                    self._company = Company(self.settings, self.owner == SERVICE, model)
                except BaseException:
                    EMBEDDED.release()
                    raise
                atexit.register(self.close)
            self._company.hire_for(model)
            return self._company

    def close(self) -> None:
        company, self._company = self._company, None
        if company:
            atexit.unregister(self.close)
            try:
                if self.owner != SERVICE:  # whose batches go on at its next start
                    with suppress(PlayproofError):
                        company.call("cancel_batches", None, timeout=_CANCEL_SECONDS)
                company.close()
            finally:
                EMBEDDED.release()

    def upload(self, data: bytes, name: str) -> str:
        from playproof.runtime.images import UPLOAD, fitted

        return self.store.keep_upload(fitted(data, name, UPLOAD))

    def submit(self, order: Order, settings: Settings, out: Path | None = None, key: str | None = None) -> str:
        """Stores the run, and returns its id. It starts when someone calls `ensure`."""
        from playproof.studio.request import state_for

        order_hash = digest([type(order).__name__, order.model_dump(mode="json")]) if key else ""
        if earlier := self.store.earlier_run(key, order_hash):
            return earlier
        state = state_for(order, settings, self.store, out)
        self._company_for(state)
        busy = self.store.designs.busy(state.request.talk.project) if state.request.talk else None
        if busy and busy[1] not in (self.owner, SERVICE):
            self.cancel(busy[0])  # its process was killed; if that is alive, this refuses
        return self.store.accept(state, self.owner, self._room, key, order_hash)

    def _company_for(self, state: RunState) -> Company:
        talk = state.request.talk
        company = self.company(None if state.base or (talk and talk.action != "build") else state.request.model)
        if talk and talk.action == "say":
            company.hire("designer")
        return company

    def ensure(self, run_ids: list[str], settings: Settings) -> None:
        self.company().call("ensure", run_ids, settings.endpoint())

    def requeue(self, run_id: str) -> None:
        if (state := self.store.state(run_id)).status not in FINAL:
            if whole := state.request.whole:
                raise BadInput("part_of_another", f"That run goes on with the rest: resume {whole}.")
            self._company_for(state).call("requeue", run_id, self.owner, self._room)

    def result(self, run_id: str) -> RunResult:
        """So far, if the run has not stopped."""
        if result := self.store.result(run_id):
            return result
        state = self.store.state(run_id)
        return self.store.result(run_id) or result_of(state, None, None)

    def cancel(self, run_id: str) -> RunResult:
        if self.result(run_id).status in ("queued", "running"):
            turn = self.store.state(run_id).request.part_of
            self.company().call("cancel", turn or run_id, self.settings.endpoint(), timeout=_CANCEL_SECONDS)
        if (result := self.result(run_id)).status in ("queued", "running"):
            raise BadInput("run_in_progress", f'The run "{run_id}" is being worked on by another process.')
        return result

    def ensure_batch(self, batch_id: str, settings: Settings) -> dict[str, str]:
        """Sets a running batch going here, on its own settings. Only its keys and its pace come from `settings`."""
        batches = self.store.batches
        manifest, arms = batches.manifest(batch_id), batches.plan(batch_id).arms
        try:
            if manifest.code != pins.code():
                cure = "order it again, which starts a new experiment"
                raise BadInput("another_version", f"Playproof has changed since {batch_id} began: {cure}.")
            variants = {
                name: settings.varied(pins.settings_in(pinned), arms[name].api_key_env)
                for name, pinned in manifest.variants.items()
            }
        except BadInput as error:
            batches.stop(batch_id, "blocked", error)
            return {}
        for variant in variants.values():
            self.company(variant.model)
        endpoints = {name: variant.endpoint() for name, variant in variants.items()}
        unfit: dict[str, str] = self.company().call("ensure_batch", batch_id, endpoints)
        return unfit

    def browsers(self) -> float:
        """How many checks can run at full speed at once."""
        cores = os.cpu_count() or 1
        most = self.settings.gate_actors
        return self._company.browsers(most) if self._company else min(cores, most or cores)

    def leave_batch(self, batch_id: str) -> None:
        """Cancels it, if it is being worked on here."""
        if self._company:
            self._company.call("cancel_batches", batch_id, timeout=_CANCEL_SECONDS * 4)

    def follow(self, run_id: str, settings: Settings, tell: Listener, seen: int = 0) -> RunResult:
        """Waits for the result. It keeps asking for the run to be run, in case the coordinator has died."""
        ensured = 0.0
        try:
            while True:
                result = self.store.result(run_id)
                for number, event in self.store.events(seen, run_id):
                    seen = number
                    tell(event)
                if result:
                    return result
                if time.monotonic() > ensured + _ENSURE_SECONDS:
                    self.ensure([run_id], settings)
                    ensured = time.monotonic()
                time.sleep(_POLL_SECONDS)
        except PlayproofError:
            raise
        except BaseException:  # Ctrl-C, or the listener's own error
            with suppress(Exception):
                self.cancel(run_id)
            raise

    def run(self, order: Order, settings: Settings, out: Path | None, tell: Listener) -> RunResult:
        return self.follow(self.submit(order, settings, out), settings, tell)

    def resume(self, run_id: str, settings: Settings, tell: Listener) -> RunResult:
        seen = self.store.last_event()
        self.requeue(run_id)
        return self.follow(run_id, settings, tell, seen)

    def check(self, source: Source) -> tuple[BuildResult, Proof]:
        outcome: tuple[BuildResult, Proof] = self.company().call("check", source)
        return outcome

    def sql(self, query: str, confined: bool = False) -> pyarrow.Table:
        return self._ledger.sql(query, confined)

    def publish(self, game_id: str, version: int | None, reviewed_by: str | None) -> FeedItem:
        from playproof.studio.publishing import publish
        from playproof.studio.request import new_state

        settings = self.settings

        def by_model(source: Source) -> tuple[str, list[str]]:
            state = new_state("safety", source.game.game_definition.title, settings, self.store)
            state.node, state.game_id, state.base = "safety", game_id, source
            self.company()
            result = self.follow(self.store.accept(state, self.owner, self._room), settings, lambda _: None)
            if result.status != "succeeded":
                raise Blocked(
                    result.error_code or "review_failed", f"The safety review did not finish. {result.reason}"
                )
            done: RunState = self.store.state(result.run_id)
            return done.request.model_for("stage1", "safety"), done.objections

        return publish(self.library, game_id, version, reviewed_by, None if settings.model == COMPOSER else by_model)
