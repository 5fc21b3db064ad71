"""What blind trials came to, and would cost: `python -m playproof.bench.trial_report DIR...`.

A folder reports no usage, so tokens are counted with o200k_base. Only a role's frozen prefix, and what the same
conversation has already sent, count as cached. A provider would also cache each recipe across games.
"""

import os
import sys
from pathlib import Path
from statistics import median

import tiktoken

from playproof.contracts.run import RunState
from playproof.contracts.trace import Call
from playproof.studio.store import Store

PRICE_NAME, CACHED, INPUT, OUTPUT = "deepseek-flash at peak", 0.006, 0.30, 1.20


def _tokens(text: str) -> int:
    return len(tiktoken.get_encoding("o200k_base").encode(text, disallowed_special=()))


def _measured(state: RunState, calls: list[Call]) -> dict[str, float]:
    sent: list[str] = []
    cached = uncached = 0
    for call in calls:
        prompt = "".join(message.content for message in call.messages)
        known = max((os.path.commonprefix([prompt, each]) for each in [call.messages[0].content, *sent]), key=len)  # noqa: RUF071 (text)
        cached, uncached = cached + _tokens(known), uncached + _tokens(prompt[len(known) :])
        sent.append(prompt)
    output = sum(_tokens(call.reply.text) for call in calls if call.reply)
    return {
        "failures": len(state.attempts),
        "in a row": len({call.key.partition("-")[0] for call in calls}),
        "output": output,
        "uncached": uncached,
        "cached": cached,
        "cents": round((cached * CACHED + uncached * INPUT + output * OUTPUT) / 1e4, 2),
    }


def main(*folders: str) -> None:
    rows, states, prefixes = [], [], set()
    for store in (Store(Path(folder, "home")) for folder in folders):
        for state in store.finished_runs():
            calls = store.calls(state.run_id)
            prefixes |= {(call.role, call.messages[0].content) for call in calls}
            states.append(state)
            rows.append(_measured(state, calls))
            design = state.draft.design
            kind = design and design.profile.archetype + "+" * design.extends
            print(f"{Path(state.request.out or '').name:<10}{state.status:<10}{kind!s:<16}{rows[-1]}")
    passed = [state for state in states if state.status == "succeeded"]
    print(f"{len(passed)} of {len(states)} passed, {sum(not state.attempts for state in passed)} at the first try.")
    print(f"Medians, with cents at {PRICE_NAME}:", {name: median(row[name] for row in rows) for name in rows[0]})
    print(f"{len({role for role, _ in prefixes})} roles had {len(prefixes)} distinct prefixes.")


if __name__ == "__main__":
    main(*sys.argv[1:])
