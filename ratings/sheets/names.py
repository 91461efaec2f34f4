"""Which spellings are one name, and which only look alike."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

import cyrtranslit
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

# One wrong letter is a slip only in a long name: Marko and Mirko are two people.
_SLIP_FROM_LETTERS = 9
# Every name is compared with every other for slips, so a longer list goes without.
_SLIPS_AMONG = 3000


def name_key(name: str) -> str:
    """Equal for spellings that differ only in case, spacing or Unicode form. Those are one player."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def in_latin(name: str) -> str:
    """Equal for a Serbian name in either script."""
    return str(cyrtranslit.to_latin(name_key(name), "sr"))


def plain(text: str) -> str:
    """In lower-case Latin letters without accents."""
    if text.isascii():
        return text.lower()
    latin = in_latin(text).replace("đ", "dj")
    return "".join(char for char in unicodedata.normalize("NFKD", latin) if not unicodedata.combining(char))


def match_names(names: Iterable[str], existing: Iterable[str]) -> dict[str, list[str]]:
    """For each name, the existing ones that it may mean, likeliest first. Often there are none."""
    index = _Index(existing)
    return {
        name: list(dict.fromkeys(index.alike(name) + index.longer(name) + index.shorter(name)))
        for name in names
    }


def look_alikes(games_of: Mapping[str, Collection[int]]) -> list[list[str]]:
    """Groups of names that are probably one player. Two who met in a game are not."""
    index = _Index(games_of)
    groups = {name: [name] for name in games_of}
    for name in games_of:
        longer = index.longer(name)
        for other in index.alike(name) + (longer if len(longer) == 1 else []):
            if groups[other] is not groups[name] and set(games_of[name]).isdisjoint(games_of[other]):
                groups[name].extend(groups[other])
                groups.update(dict.fromkeys(groups[other], groups[name]))
    return [group for name, group in groups.items() if len(group) > 1 and group[0] == name]


class _Index:
    _MOST_MATCHES = 10

    def __init__(self, names: Iterable[str]) -> None:
        self._spellings: dict[str, list[str]] = defaultdict(list)
        self._shortened: dict[str, list[str]] = defaultdict(list)
        for name in names:
            words = _words(name)
            self._spellings[_outline(words)].append(name)
            for short in _short_forms(words):
                self._shortened[short].append(name)
        self._long = (
            list(filter(_may_hide_slip, self._spellings)) if len(self._spellings) <= _SLIPS_AMONG else []
        )

    def alike(self, name: str) -> list[str]:
        outline, key = _outline(_words(name)), name_key(name)
        found = self._spellings.get(outline, [])[: self._MOST_MATCHES]
        found.sort(key=lambda other: name_key(other) != key)
        if _may_hide_slip(outline):
            near = process.extract(outline, self._long, scorer=Levenshtein.distance, score_cutoff=1)
            found += [self._spellings[other][0] for other, distance, _at in near if distance]
        return found

    def longer(self, name: str) -> list[str]:
        """Marko Petrović, for Marko or Marko P."""
        return self._shortened.get(_outline(_words(name)), [])[: self._MOST_MATCHES]

    def shorter(self, name: str) -> list[str]:
        found = [other for short in _short_forms(_words(name)) for other in self._spellings.get(short, [])]
        return found[: self._MOST_MATCHES]


def _words(name: str) -> list[str]:
    # Đ is typed as Dj or D where the keyboard lacks it.
    return re.findall(r"[^\W_]+", re.sub("['’]", "", plain(name)).replace("dj", "d")) or [name_key(name)]


def _outline(words: Iterable[str]) -> str:
    return " ".join(sorted(words))


def _short_forms(words: list[str]) -> list[str]:
    if len(words) < 2 or not words[-1].isalpha():
        return []
    first, last = words[0], words[-1]
    forms = dict.fromkeys([_outline([first, last[0]]), _outline([first[0], last]), first])
    return [form for form in forms if form != _outline(words)]


def _may_hide_slip(outline: str) -> bool:
    words = outline.split()
    return len(outline) >= _SLIP_FROM_LETTERS and all(len(word) > 1 and word.isalpha() for word in words)
