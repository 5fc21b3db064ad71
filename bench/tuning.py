"""Whether the tuner rescues recipes whose numbers were pushed to an extreme: `python -m playproof.bench.tuning`."""

import asyncio

from playproof.bench.checking import on_browsers, recipes
from playproof.contracts.source import Source
from playproof.runtime.inspector import Inspector
from playproof.runtime.tuner import knobs, shifted, tune


async def _rescue(inspector: Inspector, job: tuple[str, Source, int]) -> bool | None:
    """None if the extreme did no harm. A rescued game passes the gates, at normal difficulty if it has any."""
    name, source, share = job
    verdict, before = (await inspector.prove(source)).verdict, await inspector.estimate(source)
    if verdict.passed and (not before or before.level not in (("hard", "brutal") if share > 0 else ("easy",))):
        return None
    tuned = await tune(source, verdict, "normal", inspector)
    after = tuned and await inspector.estimate(tuned)
    was = f"{'passed' if verdict.passed else 'failed'}, {before}"
    print(f"{name}: {was} -> {f'passes, {after}' if tuned else 'fails'}", flush=True)
    return bool(tuned) and (not after or after.level == "normal")


def main() -> None:
    extremes = {"hardest": 1, "easiest": -1}
    jobs = [
        (f"{name} at its {word}", shifted(source, share), share)
        for name, source in recipes().items()
        if knobs(source)
        for word, share in extremes.items()
    ]
    results = [each for each in asyncio.run(on_browsers(jobs, _rescue)) if each is not None]
    print(f"Of {len(jobs)} extremes, {len(results)} were too hard or too easy.")
    print(f"The tuner rescued {sum(results)}.")


if __name__ == "__main__":
    main()
