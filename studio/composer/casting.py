"""Giving the brief's nouns to a recipe's slots."""

from playproof.studio.composer.guide import Guide, vocabulary
from playproof.studio.composer.nouns import Noun, nouns
from playproof.studio.composer.reading import Reading

_REACH = 7


def cast(reading: Reading, guide: Guide) -> dict[str, Noun]:
    subject = next((name for name, slot in guide.cast.items() if slot.subject), None)
    verbs = [(span, name) for name, slot in guide.cast.items() for span in reading.find(slot.after)]
    reading.use(*(span for span, _ in verbs))
    markers = [(span, subject) for span in reading.find(vocabulary().player_markers) if subject]
    pointers = {span.stop: name for span, name in [*markers, *verbs]}
    followers = {span.start: name for name, slot in guide.cast.items() for span in reading.find(slot.before)}
    spare = [name for name, slot in guide.cast.items() if not slot.subject and not slot.after and not slot.before]
    found = list(nouns(reading))
    starts = {noun.span.start for noun in found}

    pointed: dict[str, Noun] = {}
    loose: list[Noun] = []
    for noun in found:
        first, clause = noun.span.start, reading.words[noun.span.start].clause
        if noun.span.stop in starts and reading.words[noun.span.stop].clause == clause:
            continue  # in "robot cat", the cat is the thing
        near = (at for at in range(first, max(0, first - _REACH), -1) if reading.words[at - 1].clause == clause)
        verb = next(
            (at for at in range(noun.span.stop, len(reading.words)) if at in followers or not reading.words[at].filler),
            0,
        )
        doing = followers.get(verb) if reading.words[verb].clause == clause and pointed else None
        if slot := doing or next((pointers[at] for at in near if at in pointers), None):
            pointed.setdefault(slot, noun)
        elif noun.certain:
            loose.append(noun)
    # Unless it is marked, the player is whatever is named first.
    if (
        subject
        and subject not in pointed
        and loose
        and all(loose[0].span.start < each.span.start for each in pointed.values())
    ):
        pointed[subject] = loose.pop(0)
    fresh = {noun.emoji: noun for noun in loose if noun.emoji not in {each.emoji for each in pointed.values()}}
    chosen = pointed | dict(zip(spare, fresh.values(), strict=False))
    for emoji, words in vocabulary().sets.items():
        free = [name for name in spare if name not in chosen]
        members = [each for each in emoji.split() if each not in {noun.emoji for noun in chosen.values()}]
        if len(spare) > 2 and len(free) <= len(members) and free and (spans := reading.find(words)):
            chosen |= {name: Noun(spans[0], each, True) for name, each in zip(free, members, strict=False)}
            reading.use(*spans)
    reading.use(*(noun.span for noun in found if noun.emoji in {each.emoji for each in chosen.values()}))
    return chosen
