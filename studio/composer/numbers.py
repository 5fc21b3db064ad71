"""The numbers that a brief gives."""

from playproof.contracts.base import Number
from playproof.studio.composer.guide import Dial, vocabulary
from playproof.studio.composer.reading import Reading

_MOST_DIGITS = 12


def _numeral(reading: Reading, index: int) -> Number | None:
    text = reading.words[index].text if 0 <= index < len(reading.words) else ""
    if text[:1].isdecimal() and len(text) <= _MOST_DIGITS:
        return float(text) if "." in text else int(text)
    return vocabulary().numerals.get(text)


def _before(reading: Reading, stop: int) -> tuple[Number, int] | None:
    """The number that ends at `stop`, and where it starts. It reads "twenty five" and 二十五 too."""
    start = stop
    while (
        _numeral(reading, start - 1) is not None and reading.words[start - 1].clause == reading.words[stop - 1].clause
    ):
        start -= 1
        if reading.words[start].text[0].isdecimal():
            break
    total: Number = 0
    for index in range(start, stop):
        value = _numeral(reading, index) or 0
        total = total + value if value not in (10, 100) or not total else total - total % 10 + (total % 10 or 1) * value
    return (total, start) if start < stop else None


def numbers_in(reading: Reading) -> list[tuple[Number, range]]:
    """Every number among the words that are still free, which it marks as used."""
    found, stop = [], len(reading.words)
    while stop:
        if not reading.words[stop - 1].used and (number := _before(reading, stop)):
            found.append((number[0], range(number[1], stop)))
            reading.use(found[-1][1])
            stop = number[1]
        else:
            stop -= 1
    return found[::-1]


def quantity(reading: Reading, unit: range) -> tuple[Number, range] | None:
    """The number that goes with a unit: "3 lives", "3 条命" or "lives: 3"."""
    for stop in range(unit.start, unit.start - 3, -1):  # as in 3 条命 and "15 falling apples"
        if (found := _before(reading, stop)) and reading.words[found[1]].clause == reading.words[unit.start].clause:
            between = reading.words[stop : unit.start]
            if all(word.is_known for word in between):
                return found[0], range(found[1], unit.stop)
    after = _numeral(reading, unit.stop)
    if after is not None and set(
        reading.brief[reading.words[unit.stop - 1].end : reading.words[unit.stop].start]
    ) & set(":="):
        return after, range(unit.start, unit.stop + 1)
    return None


def setting(reading: Reading, dial: Dial, counted: range | None) -> tuple[Number, range] | None:
    for phrase, value in dial.phrases.items():
        if spans := reading.find([phrase]):
            return value, spans[0]
    for unit, size in dial.larger_units.items():
        if found := next(filter(None, (quantity(reading, span) for span in reading.find([unit]))), None):
            return found[0] * size, found[1]
    units = [*reading.find(dial.units), *([counted] if counted else [])]
    return next((found for unit in units if (found := quantity(reading, unit))), None)
