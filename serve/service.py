"""What the routes share, and the work that goes on between requests."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Annotated

from fastapi import Depends, Request

from playproof.actors.office import Office
from playproof.bench.experiments.lab import Lab
from playproof.contracts.trace import Event
from playproof.serve.callbacks import Callbacks
from playproof.serve.metrics import Metrics
from playproof.studio.designer.projects import Projects
from playproof.studio.settings import Settings
from playproof.studio.store import SERVICE

_NEWS_SECONDS = 0.05
_SWEEP_SECONDS = 2
_KEEP_ALIVE_SECONDS = 15
_log = logging.getLogger("ray.serve")


class Service:
    def __init__(self, settings: Settings, pinned: list[str]) -> None:
        """`pinned` names the flags and variables that set the model, which the settings screen must then leave."""
        self.office, self.pinned = Office(settings, SERVICE), pinned
        self.metrics, self._callbacks = Metrics(self.office.store), Callbacks(self.office.store, settings)
        self.lab, self.projects = Lab(self.office, lambda _: self.office.settings), Projects(self.office.store)
        self._watchers: dict[asyncio.Event, str] = {}
        self._seen = self.office.store.last_event()
        self._work = asyncio.Event()
        self._unfit: set[str] = set()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        await asyncio.to_thread(self.office.company, self.office.settings.model)
        tasks = [asyncio.create_task(self._forever(step)) for step in (self._sweep, self._spread_news, self._call_back)]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.to_thread(self.office.close)

    def wake(self) -> None:
        self._work.set()

    async def _forever(self, step: Callable[[], Awaitable[None]]) -> None:
        while True:
            try:
                await step()
            except Exception:
                _log.exception("%s failed, and will be tried again", step.__name__)
                await asyncio.sleep(_SWEEP_SECONDS)

    async def _sweep(self) -> None:
        """Starts new runs, and any that were cut off by a restart or by the coordinator's death."""
        self._work.clear()
        if runs := self.office.store.active(SERVICE):
            await asyncio.to_thread(self.office.ensure, runs, self.office.settings)
        for batch_id in self.office.store.batches.served():
            for node in (unfit := await asyncio.to_thread(self.lab.ensure, batch_id)).keys() - self._unfit:
                _log.error("The Ray node %s runs no gates. %s", node[:8], unfit[node])
                self._unfit.add(node)
        with suppress(TimeoutError):
            await asyncio.wait_for(self._work.wait(), _SWEEP_SECONDS)

    async def _spread_news(self) -> None:
        """One reader for all streams. It reads the store, so it sees the runs of other processes too."""
        await asyncio.sleep(_NEWS_SECONDS)
        if not (news := self.office.store.events(self._seen)):
            return
        self._seen, changed = news[-1][0], {event.run_id for _, event in news}
        for signal, run_id in self._watchers.items():
            if run_id in changed:
                signal.set()
        for _, event in news:
            self.metrics.count(event)

    async def _call_back(self) -> None:
        await self._callbacks.send_due()
        await asyncio.sleep(0.25)

    async def events(self, run_id: str, after: int) -> AsyncIterator[tuple[int, Event] | None]:
        """Until the run stops. None is a sign of life in a long silence."""
        store, signal = self.office.store, asyncio.Event()
        self._watchers[signal] = run_id
        try:
            while True:
                signal.clear()
                stopped = not store.is_active(run_id)
                for number, event in store.events(after, run_id):
                    yield (after := number), event
                if stopped:
                    return
                try:
                    await asyncio.wait_for(signal.wait(), _KEEP_ALIVE_SECONDS)
                except TimeoutError:
                    yield None
        finally:
            del self._watchers[signal]


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Here = Annotated[Service, Depends(_service)]
