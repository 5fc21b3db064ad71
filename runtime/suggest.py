"""One way to say that a name is unknown."""

from collections.abc import Iterable
from difflib import get_close_matches


def no_such(what: str, name: object, known: Iterable[str]) -> str:
    names = list(known)
    nearest = get_close_matches(str(name), names, n=1, cutoff=0)
    advice = f'The nearest is "{nearest[0]}". All: {", ".join(names)}.' if nearest else "None is declared."
    return f'There is no {what} "{name}". {advice}'
