"""A whole run against a real llama.cpp server: `./run test-server URL MODEL`. Any model will do, however small."""

import os
from pathlib import Path

from scripted import rows

BRIEF = "a hedgehog rolls downhill and collects acorns"


def test_a_run_ends_cleanly_and_the_ledger_shows_the_servers_cache_hits(studio):
    server = {"base_url": os.environ["SERVER_URL"], "model": os.environ["SERVER_MODEL"], "provider": "llama.cpp"}
    result = studio.make(BRIEF, max_output_tokens=400, timeout=900, on_event=print, **server)
    assert (result.status, result.error_code) in [("succeeded", None), ("failed", "gave_up")], result.reason
    columns = "role, input_tokens, cached_tokens, output_tokens, cost, round(seconds) AS seconds"
    calls = rows(studio, f"SELECT {columns} FROM llm_calls WHERE error IS NULL ORDER BY started_at")
    print(*calls, *rows(studio, "FROM cache_hits"), sep="\n")
    if result.status == "failed":
        assert len(list(Path(result.giveup_dump_path).glob("calls/*.reply.md"))) == len(calls)
        # A second try extends the first prompt, so the server has nearly all of it already.
        assert max(call["cached_tokens"] / call["input_tokens"] for call in calls) > 0.8
    assert all(0 <= call["cached_tokens"] <= call["input_tokens"] and call["cost"] is None for call in calls)
    assert result.cache_hit == sum(call["cached_tokens"] for call in calls)
