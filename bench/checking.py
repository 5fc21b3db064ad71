"""Running many checks on a few warm browsers."""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from rich.console import Console
from rich.progress import Progress

from playproof.contracts.source import Source
from playproof.runtime.inspector import Inspector
from playproof.runtime.recipe import recipe, recipe_names
from playproof.studio.settings import Settings

Job = TypeVar("Job")
Result = TypeVar("Result")


def recipes() -> dict[str, Source]:
    return {name: found.source for name in recipe_names() if (found := recipe(name))}


async def on_browsers(
    jobs: Sequence[Job], work: Callable[[Inspector, Job], Awaitable[Result]], browsers: int = 2
) -> list[Result]:
    """The results, in the order of the jobs."""
    pending, results = iter(enumerate(jobs)), {}
    with Progress(console=Console(file=sys.stderr), transient=True) as progress:
        bar = progress.add_task("Checking", total=len(jobs))

        async def worker() -> None:
            async with Inspector(Settings.load().browser) as inspector:
                for index, job in pending:
                    results[index] = await work(inspector, job)
                    progress.advance(bar)

        await asyncio.gather(*(worker() for _ in range(browsers)))
    return [results[index] for index in range(len(jobs))]
