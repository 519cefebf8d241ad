"""How each kanji is read in Japanese given names. scripts/learn_readings.py counts the readings.

The gazetteer lists a dozen readings for some given names with nothing to rank them, and lacks many
others. A name's probability here is the product of its kanji's, each in its own place in the name.
"""

import functools
import math
from collections import defaultdict
from collections.abc import Iterable

from classdict_tf.lexicon import read_lexicon

LONGEST_SOUND = 4  # The kana of one kanji.
_FROM_OTHER_PLACES = 0.1  # What a count in another place of a name is worth.
_UNSEEN = 0.05  # The count of a reading that no name had.


def places(name: str) -> list[str]:
    """The place of each character."""
    return ["alone"] if len(name) == 1 else ["first", *["inner"] * (len(name) - 2), "last"]


class GivenNames:
    def __init__(self, counts: Iterable[tuple[str, str, str, float]]) -> None:
        """Each row of `counts` has a kanji, its place, its reading in hiragana and a count."""
        self._counts: dict[str, list[tuple[str, str, float]]] = defaultdict(list)
        for kanji, place, sound, count in counts:
            self._counts[kanji].append((place, sound, count))

    def log_probability(self, name: str, reading: str) -> float:
        paths = {0: 1.0}  # By the number of kana that are used up.
        for character, place in zip(name, places(name), strict=True):
            sounds, longer = self._sounds(character, place), defaultdict[int, float](float)
            total = sum(sounds.values()) + 1
            for start, so_far in paths.items():
                for end in range(start + 1, min(start + LONGEST_SOUND, len(reading)) + 1):
                    longer[end] += so_far * sounds.get(reading[start:end], _UNSEEN) / total
            paths = longer
        return math.log(paths.get(len(reading), _UNSEEN ** (2 * len(name))))

    def likeliest(self, name: str) -> str:
        """A reading in hiragana. It is empty if no given name had one of the kanji."""
        sounds = list(map(self._sounds, name, places(name)))
        return "".join(max(own, key=own.__getitem__) for own in sounds) if all(sounds) else ""

    def _sounds(self, character: str, place: str) -> dict[str, float]:
        if "ぁ" <= character <= "ゖ":
            return {character: 1.0}
        sounds: dict[str, float] = defaultdict(float)
        for own, sound, count in self._counts.get(character, ()):
            sounds[sound] += count if own == place else count * _FROM_OTHER_PLACES
        return sounds


@functools.cache
def shipped_given_names() -> GivenNames:
    return GivenNames(
        (row["kanji"], row["place"], sound, int(count))
        for row in read_lexicon("given_name_readings.tsv")
        for sound, count in (item.split(":") for item in row["readings"].split())
    )
