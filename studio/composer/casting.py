"""Giving the brief's nouns to a recipe's slots."""

from itertools import takewhile

from playproof.studio.composer.guide import Guide, vocabulary
from playproof.studio.composer.nouns import Noun, nouns
from playproof.studio.composer.reading import Reading
from playproof.studio.composer.retrieval import OPENING_WORDS

# How many words may lie between a verb and its object.
_REACH = 7
# A noun with no verb to place it is cast only from the first few words.
_LOOSE_WORDS = 24


def _things(reading: Reading) -> list[Noun]:
    """The nouns that name something by themselves."""
    found = list(takewhile(lambda noun: noun.span.start < OPENING_WORDS, nouns(reading)))
    words, starts, ends = reading.words, {noun.span.start: noun for noun in found}, {noun.span.stop for noun in found}

    def is_thing(noun: Noun) -> bool:
        first, after = words[noun.span.start], reading.next_in_clause(noun.span.stop - 1)
        if (first.cue and (not noun.certain or noun.span.start in ends)) or (
            after and after.text in ("a", "an", "the")
        ):
            return False  # a verb, as in "a bee flies" or "fly a ship"
        if not after or after.is_known:
            return True
        # In "robot cat" the cat is the thing, and "Star Wars" is a name.
        return (
            not (noun.span.stop in starts and starts[noun.span.stop].certain)
            and not reading.brief[after.start].isupper()
        )

    return list(filter(is_thing, found))


def _next_meaningful(reading: Reading, noun: Noun) -> int | None:
    index = noun.span.stop - 1
    while word := reading.next_in_clause(index):
        index += 1
        if word.used or word.cue or not word.filler:
            return index
    return None


def _is_in_a_name(reading: Reading, index: int) -> bool:
    """As "Rain" is in "Typing Rain"."""
    return index > 1 and all(reading.brief[word.start].isupper() for word in reading.words[index - 1 : index + 1])


def _ends_a_feature(reading: Reading, index: int) -> bool:
    """As "chains" does in "colour chains"."""
    before = reading.words[index - 1]
    return index > 0 and before.clause == reading.words[index].clause and before.is_known and not before.filler


def _leads(reading: Reading, noun: Noun, others: dict[str, Noun]) -> bool:
    """An unmarked player is named first, beside a verb or the genre: "a cat catches", "flappy dragon"."""
    words, start = reading.words, noun.span.start
    if any(each.span.start < start for each in others.values()):
        return False
    if then := _next_meaningful(reading, noun):
        return words[then].used or words[then].cue or words[then].text.endswith("s")
    return start > 0 and words[start - 1].used


def _from_sets(reading: Reading, free: list[str], taken: set[str]) -> dict[str, Noun]:
    for emoji, words in vocabulary().sets.items():
        members = [each for each in emoji.split() if each not in taken]
        if len(free) <= len(members) and (spans := reading.find(words)):
            reading.use(*spans)
            return {name: Noun(spans[0], each, True) for name, each in zip(free, members, strict=False)}
    return {}


def cast(reading: Reading, guide: Guide) -> dict[str, Noun]:
    slots, words = guide.cast.items(), reading.words
    subject = next((name for name, slot in slots if slot.subject), None)
    verbs = [(span, name) for name, slot in slots for span in reading.find(slot.after)]
    markers = [(span, subject) for span in reading.find(vocabulary().player_markers) if subject]
    leading = {span.stop: name for span, name in [*markers, *verbs]}
    following = {span.start: name for name, slot in slots for span in reading.find(slot.before)}
    reading.use(*(span for span, _ in verbs))

    chosen: dict[str, Noun] = {}
    loose: list[Noun] = []
    found = _things(reading)
    for noun in found:
        first, then = noun.span.start, _next_meaningful(reading, noun)
        near = (at for at in range(first, max(0, first - _REACH), -1) if words[at - 1].clause == words[first].clause)
        slot = following.get(then or 0) or next((leading[at] for at in near if at in leading), None)
        if slot and noun.emoji not in {each.emoji for each in chosen.values()}:
            chosen.setdefault(slot, noun)
        elif not slot and noun.certain and first < _LOOSE_WORDS and not _is_in_a_name(reading, first):
            loose.append(noun)

    fresh = {noun.emoji: noun for noun in reversed(loose) if noun.emoji not in {each.emoji for each in chosen.values()}}
    loose = list(reversed(fresh.values()))
    if subject and subject not in chosen and loose and _leads(reading, loose[0], chosen):
        chosen[subject] = loose.pop(0)
    spare = [name for name, slot in slots if not (slot.subject or slot.after or slot.before)]
    chosen |= dict(zip(spare, (noun for noun in loose if not _ends_a_feature(reading, noun.span.start)), strict=False))
    taken = {noun.emoji for noun in chosen.values()}
    if len(spare) > 2 and (free := [name for name in spare if name not in chosen]):
        chosen |= _from_sets(reading, free, taken)

    reading.use(*(noun.span for noun in found if noun.emoji in taken))
    if subject in chosen:
        reading.use(*(span for span, _ in markers if 0 <= chosen[subject].span.start - span.stop <= _REACH))
    return chosen
