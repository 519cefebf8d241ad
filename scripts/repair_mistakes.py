"""Mistakes of the kinds that engines make in names, for train_repair.py to learn from."""

import random
import re
from collections.abc import Callable

from classdict_tf.names.romanising import romanise
from classdict_tf.names.unlisted import open_guesser
from classdict_tf.text.english import FUNCTION_WORDS
from classdict_tf.text.japanese import KANJI, KATAKANA, Morpheme, analyse
from classdict_tf.text.name_words import HEAD_WORDS, HEADS
from classdict_tf.translation.repair import lookups
from classdict_tf.translation.repair.lookups import romanised

_RESPELLINGS = """l:r r:l v:b b:v o:ou o:oh u:uu ou:o i:y y:i i:ee k:c c:k s:z j:g sh:s ch:t f:h
    e:a a:e o:a a:o u:o i:e e:i er:a ph:f th:s n:m tsu:zu k:g g:k t:d n:nn e: u: h: i: a:ar"""
_USABLE = re.compile("[A-Za-z][A-Za-z' -]{1,40}")


def usable(glosses: list[str]) -> list[str]:
    return [g.removeprefix("to ") for g in glosses if _USABLE.fullmatch(g) and g.count(" ") < 6]


def title_case(text: str) -> str:
    words = text.split()
    return " ".join(w if w in FUNCTION_WORDS else w[0].upper() + w[1:] for w in words)


class Mistakes:
    """Each method takes a name's Japanese and English, and returns other English or nothing."""

    def __init__(self, chance: random.Random, names: list[str]) -> None:
        """`names` are English names, from which unrelated words are drawn."""
        self.chance, self.names = chance, names
        self.common = [w for name in names for w in name.split() if lookups.is_ordinary(w.lower())]
        self.common = sorted(w for w in self.common if w.lower() not in FUNCTION_WORDS)
        self.kinds: dict[Callable[[str, str], str], int] = {
            self.other_reading: 14,
            self.one_word_misread: 12,
            self.misspelt: 14,
            self.by_sound: 6,
            self.from_dictionary: 14,
            self.literal: 18,
            self.word_lost: 7,
            self.word_added: 4,
            self.word_changed: 6,
            self.synonyms: 12,
            self.partly_literal: 8,
            self.said_twice: 2,
            self.rearranged: 3,
            self.abbreviated: 3,
            self.lower_case: 2,
        }

    def draw(self, ja: str, en: str) -> str:
        (kind,) = self.chance.choices(list(self.kinds), list(self.kinds.values()))
        wrong = kind(ja, en)
        if wrong.strip() and self.chance.random() < 0.25:
            second = self.chance.choice([self.misspelt, self.word_changed, self.synonyms])
            return second(ja, wrong) or wrong
        return wrong

    def _pick(self, options: list[str]) -> str:
        return self.chance.choice(options) if options else ""

    def _read(self, word: Morpheme) -> str:
        if self.chance.random() < 0.5 and (known := usable(lookups.name_glosses(word.surface))):
            return self._pick(known)
        pieces = re.findall(f"[{KANJI}]|[^{KANJI}]+", word.surface)
        sounds = (self._pick([*lookups.kanji_readings(p)]) or romanised(p) for p in pieces)
        return "".join(sounds).capitalize()

    def other_reading(self, ja: str, en: str) -> str:
        words = [
            self._read(w) if self.chance.random() < 0.7 else romanise([w]) for w in analyse(ja)
        ]
        return " ".join(words) if self.chance.random() < 0.6 else "".join(words).capitalize()

    def one_word_misread(self, ja: str, en: str) -> str:
        words, word = en.split(), self.chance.choice(analyse(ja))
        if len(words) < 2 or romanise([word]) not in words:
            return ""
        words[words.index(romanise([word]))] = self._read(word)
        return " ".join(words[::-1] if len(words) == 2 and self.chance.random() < 0.5 else words)

    def misspelt(self, ja: str, en: str) -> str:
        changes = [change.split(":") for change in _RESPELLINGS.split()]
        for _ in range(self.chance.choice([1, 1, 2, 3, 4])):
            options = [(m, new) for old, new in changes for m in re.finditer(old, en.lower())]
            if options:
                match, new = self.chance.choice(options)
                new = new.capitalize() if en[match.start()].isupper() else new
                en = en[: match.start()] + new + en[match.end() :]
        return en

    def by_sound(self, ja: str, en: str) -> str:
        if not re.fullmatch(f"[{KATAKANA}・]+", ja):
            return open_guesser().writer.english(ja).removeprefix("the ")
        return self.misspelt(ja, title_case(" ".join(map(romanised, ja.split("・")))))

    def from_dictionary(self, ja: str, en: str) -> str:
        gloss = self._pick(usable(lookups.glosses(ja) + lookups.name_glosses(ja)))
        return title_case(gloss) if self.chance.random() < 0.6 else gloss

    def literal(self, ja: str, en: str) -> str:
        words = [word for word in analyse(ja) if not word.major.startswith(("助", "補助"))]
        if len(words) == 1 and re.fullmatch(f"[{KANJI}]{{2,3}}", ja):
            words = [analyse(kanji)[0] for kanji in ja]
        parts = []
        for word in words:
            glosses = usable(lookups.glosses(word.base))[:6]
            is_translated = glosses and self.chance.random() < (0.25 if word.is_proper else 0.85)
            parts.append(self._pick(glosses) if is_translated else romanise([word]))
        if len(parts) > 1 and self.chance.random() < 0.2:
            parts = [parts[-1], self._pick(["of", "of the", "for"]), *parts[:-1]]
        if len(parts) > 2 and self.chance.random() < 0.2:
            parts.insert(1, "and")
        if len(parts) > 1 and self.chance.random() < 0.15:  # A synonym that JMdict lacks.
            parts[self.chance.choice([0, -1, -1])] = self._pick(self.common).lower()
        text = " ".join(parts)
        return title_case(text) if self.chance.random() < 0.7 else text

    def partly_literal(self, ja: str, en: str) -> str:
        """A short name's kanji, each translated, read or lost: Jade Fuji, or "the ocean"."""
        if not re.fullmatch(f"[{KANJI}]{{1,4}}", ja):
            return ""
        parts = []
        for kanji in ja:
            meaning = self._pick([g for g in usable(lookups.glosses(kanji))[:8] if " " not in g])
            sound = self._pick([*lookups.kanji_readings(kanji)]).capitalize()
            parts += self.chance.choices([meaning, sound, ""], [6, 2, 2])
        text = " ".join(filter(None, parts))
        return title_case(text) if self.chance.random() < 0.5 else text

    def said_twice(self, ja: str, en: str) -> str:
        """One kanji is translated, and the whole is read as well."""
        meaning = self._pick(usable(lookups.glosses(ja[0]))[:4])
        return meaning and title_case(f"{meaning} {self.other_reading(ja, en)}")

    def synonyms(self, ja: str, en: str) -> str:
        """Ordinary words give way to other translations of the same Japanese."""
        words, japanese = en.split(), [word.base for word in analyse(ja)]
        for index, word in enumerate(words):
            sources = [w for w in japanese if lookups.stem(word.lower()) in lookups.meanings(w)]
            if sources and self.chance.random() < 0.7:
                other = self._pick(usable(lookups.glosses(self._pick(sources)))[:8]) or word
                is_lower = word.islower() or self.chance.random() < 0.3
                words[index] = other if is_lower else title_case(other)
        return " ".join(words)

    def word_lost(self, ja: str, en: str) -> str:
        words = re.findall("[ -]?[^ -]+", en)
        del words[self.chance.choice([0, -1, -1, self.chance.randrange(len(words))])]
        return "".join(words).strip(" -")

    def word_added(self, ja: str, en: str) -> str:
        heads = HEADS.get(ja[-1]) or HEADS.get(ja[-2:]) or self.common
        head = self._pick([*heads]).capitalize()
        stem = " ".join(w for w in re.split("[ -]", en) if w.lower() not in HEAD_WORDS)
        stem = en.partition("-")[0] if "-" in en else self.misspelt(ja, stem)
        return f"{head} {stem}" if head.startswith(("Mt", "Mount", "Lake")) else f"{stem} {head}"

    def word_changed(self, ja: str, en: str) -> str:
        words = en.split()
        ordinary = [i for i, word in enumerate(words) if lookups.is_ordinary(word.lower())]
        if len(words) < 2 or not ordinary:
            return ""
        index, other = self.chance.choice(ordinary), self._pick(self.common)
        words[index] = other.lower() if words[index].islower() else other.capitalize()
        return " ".join(words)

    def rearranged(self, ja: str, en: str) -> str:
        head, of, rest = en.partition(" of ")
        start, _, end = en.rpartition(" ")
        if of:
            return f"{rest.removeprefix('the ')} {head}"
        return f"{end} of {start}" if start and lookups.is_ordinary(end.lower()) else ""

    def abbreviated(self, ja: str, en: str) -> str:
        initials = [word[0] for word in en.split() if word[0].isupper()]
        is_description = lookups.is_ordinary(en.split()[-1].lower())
        return "".join(initials) if len(initials) > 1 and is_description else ""

    def lower_case(self, ja: str, en: str) -> str:
        return en.lower()

    def stray(self) -> str:
        """Words that no Japanese accounts for, as when an engine adds or garbles something."""
        if self.chance.random() < 0.25:
            return " ".join(self._pick(self.names).split()[:2])
        words = " ".join(self.chance.choices(self.common, k=self.chance.choice([1, 1, 1, 2])))
        return words if self.chance.random() < 0.3 else words.lower()

    def first_name(self) -> str:
        """One that an engine knows, and adds to a surname."""
        return f"{self._pick(self.names).split()[0]} "
