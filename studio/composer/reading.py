"""A brief as words. Whatever the composer acts on is marked as used, and the rest is reported as unmet."""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from playproof.studio.composer.guide import vocabulary

_HAN = "\u3400-\u9fff"
# Chinese is taken a character at a time, so that a phrase in either language is a run of words.
_WORD = re.compile(rf"\d+(?:\.\d+)?|[{_HAN}]|[^\W\d_{_HAN}]+(?:'[a-z]+)?|[\U0001f300-\U0001faff]")
_CLAUSE_END = re.compile(r"[,;!?\n。、()]|[.:](?!\d)| [-–—] |\b(?:where|while|but)\b", re.I)
# Filler may be plural, unless it is so short that "cans" would be "can". "Moving food" is a demand; "move" is not.
_INFLECTED_FILLER = 4
_ENDINGS = [
    ("s", ""),
    ("es", ""),
    ("ies", "y"),
    ("ves", "f"),
    ("ves", "fe"),
    ("'s", ""),
    ("ing", ""),
    ("ing", "e"),
    ("ed", ""),
    ("ed", "e"),
]


def forms(word: str) -> list[str]:
    """A word, then what it may be an inflection of."""
    hisses = word.endswith(("ses", "xes", "zes", "ches", "shes", "oes"))  # "boxes" is a box, but "bees" is not "be"
    stems = [
        word.removesuffix(end) + base
        for end, base in _ENDINGS
        if word.endswith(end) and len(word) > len(end) + 1 and (end != "es" or hisses)
    ]
    return [word, *stems, *(stem[:-1] for stem in stems if stem[-1] == stem[-2] and word.endswith(("ing", "ed")))]


def words_of(phrase: str) -> list[str]:
    return _WORD.findall(phrase.lower())


@dataclass
class Word:
    text: str
    forms: list[str]
    start: int
    end: int
    clause: int
    used: bool = False
    filler: bool = False
    cue: bool = False
    """It is typical of the chosen recipe, and so met, but it may still name a thing."""

    @property
    def is_known(self) -> bool:
        return self.used or self.filler or self.cue


class Reading:
    def __init__(self, brief: str) -> None:
        self.brief = unicodedata.normalize("NFKC", brief).replace("’", "'")
        self.words: list[Word] = []
        self._places: defaultdict[str, list[int]] = defaultdict(list)
        clause = 0
        for index, match in enumerate(_WORD.finditer(self.brief)):
            since = self.words[-1].start if self.words else 0
            clause += bool(_CLAUSE_END.search(self.brief, since, match.start()))
            text = match[0].lower()
            self.words.append(Word(text, forms(text), match.start(), match.end(), clause))
            for form in dict.fromkeys(self.words[-1].forms):
                self._places[form].append(index)
        han = len(re.findall(f"[{_HAN}]", self.brief))
        self.language = "zh" if han > len(self.words) / 3 else "en"
        self._negated_from: dict[int, int] = {}
        for span in reversed(self.find(vocabulary().negations)):
            self._negated_from[self.words[span.start].clause] = span.start
        listed = set(vocabulary().filler)
        short = {word for word in listed if len(word) < _INFLECTED_FILLER}
        for span in self.find(vocabulary().filler):
            for word in self.words[span.start : span.stop]:
                is_plain = not short.intersection(word.forms) and not word.text.endswith(("ing", "ed"))
                word.filler |= len(span) > 1 or word.text in listed or is_plain

    def find(self, phrases: Iterable[str]) -> list[range]:
        """Where any of the phrases occurs, in order, unless it is negated."""
        spans = []
        for parts in map(words_of, phrases):
            for start in self._places.get(parts[0], []):
                run = self.words[start : start + len(parts)]
                fits = len(run) == len(parts) and all(part in word.forms for part, word in zip(parts, run, strict=True))
                if fits and run[0].clause == run[-1].clause and not self.is_negated(start):
                    spans.append(range(start, start + len(parts)))
        return sorted(spans, key=lambda span: (span.start, -len(span)))

    def is_negated(self, index: int) -> bool:
        return index > self._negated_from.get(self.words[index].clause, index)

    def next_in_clause(self, index: int) -> Word | None:
        after = self.words[index + 1] if index + 1 < len(self.words) else None
        return after if after and after.clause == self.words[index].clause else None

    def within(self, start: int, end: int) -> range:
        """The words between two positions in the text."""
        return range(*(bisect_left(self.words, at, key=lambda word: word.start) for at in (start, end)))

    def use(self, *spans: range) -> None:
        for span in spans:
            for index in span:
                self.words[index].used = True

    def is_understood(self) -> bool:
        return all(word.is_known for word in self.words)

    def quote(self, span: range) -> str:
        return " ".join(self.brief[self.words[span.start].start : self.words[span.stop - 1].end].split())

    def unmet(self) -> list[str]:
        """The unknown words of each clause that has any, with the clause itself."""
        clauses: defaultdict[int, list[int]] = defaultdict(list)
        for index, word in enumerate(self.words):
            clauses[word.clause].append(index)
        found = []
        for indexes in clauses.values():
            left = {i for i in indexes if not self.words[i].is_known}
            # A number means little without what it counts.
            left |= {i + 1 for i in left if self.words[i].text[0].isdigit() and self.next_in_clause(i)}
            runs = [list(run) for is_left, run in groupby(indexes, left.__contains__) if is_left]
            if part := ", ".join(self.quote(range(run[0], run[-1] + 1)) for run in runs):
                whole = self.quote(range(indexes[0], indexes[-1] + 1))
                found.append(whole if len(part) * 2 > len(whole) else f'{part} (in "{whole}")')
        return list(dict.fromkeys(found))
