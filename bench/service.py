"""The service under load, and a change through each interface: `python -m playproof.bench.service`.

The composer makes the games, so both cores are busy with gates throughout.
"""

import asyncio
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx2

PLAYPROOF = str(Path(sys.executable).with_name("playproof"))
CAT = "a cat catches falling fish and dodges bombs, 3 lives"
RUNNING, QUEUED, STREAMS, ASKERS, SECONDS = 64, 260, 100, 8, 20
REPEATS = 5
# One number each, in a small game and in two that take long to prove.
CHANGES = {CAT: ("lives", 4), "a tower defence game": ("lives", 21), "a card battle game": ("health", 61)}


@contextmanager
def _service(home: str) -> Iterator[str]:
    environment = os.environ | {"PLAYPROOF_HOME": home, "PLAYPROOF_MODEL": "composer"}
    environment |= {"PLAYPROOF_MAX_RUNNING": str(RUNNING), "PLAYPROOF_MAX_QUEUED": str(QUEUED)}
    began = time.perf_counter()
    with subprocess.Popen(
        [PLAYPROOF, "serve", "--port", "0"], env=environment, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            assert process.stderr
            url = next(match[0] for line in process.stderr if (match := re.search(r"http://\S+", line)))
            print(f"The service started in {time.perf_counter() - began:.1f} s.")
            yield url
        finally:
            process.terminate()


async def _finished(http: httpx2.AsyncClient, door: str, order: dict[str, object]) -> dict[str, object]:
    run = (await http.post(f"/studio/{door}", json=order)).raise_for_status().json()["runId"]
    await http.get(f"/runs/{run}/events")
    result: dict[str, object] = (await http.get(f"/runs/{run}")).json()
    assert result["status"] == "succeeded", result["reason"]
    return result


async def _changes(http: httpx2.AsyncClient) -> None:
    for brief, (key, first) in CHANGES.items():
        game, times = (await _finished(http, "create", {"brief": brief, "seed": 1}))["gameId"], []
        for value in range(first, first + REPEATS):
            began = time.perf_counter()
            await _finished(http, "modify", {"gameId": game, "request": f"set {key} to {value}"})
            times.append(time.perf_counter() - began)
        print(f"modify, {brief}: median {statistics.median(times):.2f} s, slowest {max(times):.2f} s")


async def _load(http: httpx2.AsyncClient) -> None:
    runs, began = [], time.perf_counter()
    while (response := await http.post("/studio/create", json={"brief": CAT})).status_code == 202:
        runs.append(response.json()["runId"])
    print(f"{len(runs)} runs were taken in {time.perf_counter() - began:.1f} s, and then came {response.status_code}.")
    streams = [asyncio.create_task(http.get(f"/runs/{run}/events")) for run in runs[-STREAMS:]]
    await asyncio.sleep(2)
    times: list[float] = []

    async def ask(first: int, end: float) -> None:
        async with httpx2.AsyncClient(base_url=http.base_url) as own:
            while (sent := time.perf_counter()) < end:
                (await own.get(f"/runs/{runs[(first + 7 * len(times)) % len(runs)]}")).raise_for_status()
                times.append(time.perf_counter() - sent)
                await asyncio.sleep(0.05)

    await asyncio.gather(*(ask(each, time.perf_counter() + SECONDS) for each in range(ASKERS)))
    now = Counter(each["status"] for each in (await http.get("/runs", params={"limit": len(runs)})).json())
    cuts = statistics.quantiles(times, n=100)
    print(f"{len(times)} status requests: p50 {cuts[49] * 1000:.0f} ms, p99 {cuts[98] * 1000:.0f} ms.")
    print(f"At the end, {sum(not each.done() for each in streams)} streams were open, with {dict(now)}.")
    for stream in streams:
        stream.cancel()


async def _measure(url: str) -> None:
    async with httpx2.AsyncClient(base_url=url, timeout=120, limits=httpx2.Limits(max_connections=None)) as http:
        await _changes(http)
        await _load(http)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, _service(scratch) as address:
        asyncio.run(_measure(address))
