"""Things that a brief names, and the emoji for each."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from playproof.runtime import sprites
from playproof.runtime.toolchain import packages
from playproof.studio.composer.guide import vocabulary
from playproof.studio.composer.reading import Reading, words_of

# Emojibase's groups for smileys, people, nature, food, places, activities and objects; not symbols or flags.
_GROUPS = (0, 1, 3, 4, 5, 6, 7)
_MOST_EMOJI_FOR_A_TAG = 4
_CONTROLS = "🖱⌨"
_LONGEST_NAME = 5
# Only for animals and food is a tag usually another name, as "kitty" is. Elsewhere it is an association.
_LOOSELY_TAGGED = (3, 4)


@dataclass(frozen=True)
class Noun:
    span: range
    emoji: str
    certain: bool
    """It matched an emoji's name, and not just one of its tags."""


@cache
def _lexicon(language: str) -> dict[str, tuple[str, bool]]:
    names: dict[str, tuple[str, bool]] = {}
    tagged: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
    for entry in json.loads((packages() / "emojibase-data" / language / "compact.json").read_bytes()):
        emoji = sprites.plain(entry["unicode"])
        if entry.get("group") in _GROUPS and emoji not in _CONTROLS and emoji in sprites.names():
            label = " ".join(words_of(entry["label"]))
            names[label] = names[emoji] = emoji, True
            for tag in entry.get("tags", []):
                tag = " ".join(words_of(tag))
                if entry["group"] in _LOOSELY_TAGGED or label.endswith(tag):
                    tagged[tag].append((len(label) + 100 * (not label.endswith(tag)), emoji))
    tags = {
        tag: (min(all)[1], False)
        for tag, all in tagged.items()
        if len(all) <= _MOST_EMOJI_FOR_A_TAG or min(all)[0] < 100
    }
    return tags | names | {" ".join(words_of(word)): (emoji, True) for word, emoji in vocabulary().nouns.items()}


def _stands_alone(reading: Reading, span: range) -> bool:
    """One Chinese character between unknown ones is part of a longer word, as 门 is of 油门."""
    word = reading.words[span.start]
    if len(span) > 1 or word.text.isascii() or not word.text.isalpha():
        return True
    beside = [each for each in reading.words[max(0, span.start - 1) : span.stop + 1] if each is not word]
    return all(each.is_known or each.clause != word.clause or each.text.isascii() for each in beside)


def nouns(reading: Reading) -> Iterator[Noun]:
    """The longest match at each place, among words that are still free."""
    words, start = reading.words, 0
    while start < len(words):
        found, lexicon = None, _lexicon("en" if words[start].text.isascii() else "zh")
        for stop in range(min(len(words), start + _LONGEST_NAME), start, -1):
            run = words[start:stop]
            if (
                run[-1].used  # "ice" may have chosen a theme, and still begin "ice cream"
                or (run[0].used and not run[0].text.isascii())
                or any(word.text[0].isdigit() for word in run)
                or all(word.filler for word in run)
                or run[0].clause != run[-1].clause
            ):
                continue
            lead = [word.text for word in run[:-1]]
            endings = run[-1].forms if run[-1].text.endswith("s") else [run[-1].text]  # "running" is no thing
            if matches := [match for last in endings if (match := lexicon.get(" ".join([*lead, last])))]:
                found = Noun(range(start, stop), *max(matches, key=lambda match: match[1]))
                break
        if found and not reading.is_negated(start) and _stands_alone(reading, found.span):
            yield found
        start = found.span.stop if found else start + 1
