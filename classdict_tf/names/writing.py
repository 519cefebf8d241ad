"""Writing the English of a name that nobody listed.

A name that the gazetteer has whole gets its English from there. Any other is taken apart: into a
surname and a given name, into a stem and a cue such as 駅, or else into the longest known pieces.
"""

import functools
import re
from collections.abc import Collection

import jaconv

from classdict_tf.lexicon import read_lexicon
from classdict_tf.lexicon.kinds import cue_table, final_cue, kinds
from classdict_tf.names import known
from classdict_tf.names.gazetteer import Gazetteer
from classdict_tf.names.known import FOREIGN, GIVEN_TYPES, PERSON_TYPES, PLACE_TYPES, Written
from classdict_tf.names.pieces import (
    BETWEEN_NAMES,
    LINKS,
    NAME_PARTS,
    READ,
    TRANSLATED_KINDS,
    Words,
    in_pieces,
    joined,
    katakana_run,
    known_part,
    one_word,
    spelt,
)
from classdict_tf.names.romanising import hepburn
from classdict_tf.names.runs import EDGES, ROUTE, ROUTES
from classdict_tf.names.spotting import spot
from classdict_tf.text.english import without_article
from classdict_tf.text.families import PEOPLE, PLACES
from classdict_tf.text.japanese import (
    JAPANESE,
    PERSON,
    PLACE,
    analyse,
    readings,
)
from classdict_tf.text.name_words import ADJECTIVES, DEFINITE_HEADS
from classdict_tf.text.sounds import spelling

_SINITIC = {row["ja"]: row for row in read_lexicon("sinitic_surnames.tsv")}
_LONGEST_SINITIC = 3
_LEGAL_FORM = re.compile("^(?:株式|有限|合同)会社 ?| ?(?:株式|有限|合同)会社$")
_FOREIGN_RIVER_OR_RANGE = re.compile(f"{FOREIGN.pattern}(?:川|山脈)")
_FOREIGN_SOUND = re.compile("[ァィゥェォヴー]")
_ALWAYS_APART = frozenset("市区郡")  # 泉区 is Izumi Ward.
_DESCRIBED_KINDS = frozenset({"", "nature", "town", "country", "history"})
_LONGEST_SURNAME, _LONGEST_GIVEN_NAME = 3, 4  # In characters.


class Writer:
    def __init__(self, gazetteer: Gazetteer, name_order: str = "given_first") -> None:
        self.gazetteer, self._is_given_first = gazetteer, name_order == "given_first"
        self.write = functools.lru_cache(1 << 14)(self._write)

    def english(self, ja: str) -> str:
        """For a name with no sentence. It is empty if some part of the name cannot be read."""
        parts = [spotted.span.of(ja) for spotted in spot(ja, self.gazetteer)]
        is_address = "".join(parts) == ja and all(p[-1] in EDGES["division"] for p in parts[:-1])
        written = [self.write(p, tuple(analyse(p))) for p in (parts[::-1] if is_address else [ja])]
        return ", ".join(part.english for part in written if part) if all(written) else ""

    def _write(self, ja: str, words: Words, is_person: bool = False) -> Written | None:
        """`words` are MeCab's for the name in its sentence. A title after it shows a person."""
        if not JAPANESE.search(ja):
            return Written(ja, sources=("Latin",)) if words else None
        if route := ROUTE.fullmatch(ja):
            return Written(f"{ROUTES[route[1]]} Route {route[2]}", "road", sources=("word",))
        if (bare := _LEGAL_FORM.sub("", ja)) not in (ja, ""):  # Running text leaves it out.
            written = self.write(bare, tuple(analyse(bare)))
            sources = (*written.sources, "legal form") if written else ()
            return written and written._replace(kind="company", form="", sources=sources)
        if (usual := known.USUAL.get(ja)) and not any(n.is_newer for n in self.gazetteer.names(ja)):
            is_person &= kinds()[usual["kind"]].family != PEOPLE  # ホンダさん is not the firm.
        else:
            is_person = is_person or all(word.tag.startswith(PERSON) for word in words)
        written = (
            (self._person(ja, words) if is_person else None)
            or known.usual_english(self.gazetteer, ja, words)
            or self._of_a_country(ja, words)
            or _with_cue(self.gazetteer, ja, words)
            or (self._person(ja, words) if self._may_be_person(ja, words) else None)
            or one_word(self.gazetteer, ja, words)
            or in_pieces(self.gazetteer, words, "")
        )
        if written and written.english.endswith(" Province"):
            return written._replace(kind="town")
        if written and _takes_the(ja, written):
            return written._replace(english=f"the {without_article(written.english)}")
        return written

    def _of_a_country(self, ja: str, words: Words) -> Written | None:
        """A country's office: 韓国国防省, the South Korean Ministry of Defense."""
        for cut in range(1, len(words) - 1):
            first = "".join(word.surface for word in words[:cut])
            rest = ja.removeprefix(first)
            if not (cue := final_cue(rest[1:])) or cue_table()[cue][1].name != "government":
                return None
            country = known.usual_english(self.gazetteer, first, words[:cut])
            is_country = country and country.kind == "country" and words[cut].surface != "国"
            if country and is_country and (office := self.write(rest, words[cut:])):
                english, names = without_article(office.english), ("U.S.", "United States")
                if not english.startswith(names):
                    english = f"{_adjective(country.english)} {english}"
                return Written(english, "government", "", country.sources + office.sources)
        return None

    def read_as(self, ja: str, written: Written, kana: str) -> str:
        """The English of a name whose reading the text gives; empty if that cannot settle it."""
        if written.kind == "full_name":
            parts = BETWEEN_NAMES.split(kana)
            heads = (name for cut in range(1, len(ja)) for name in self.gazetteer.names(ja[:cut]))
            for name in heads if len(parts) == 1 else ():
                if "surname" in name.types and kana[:-1].startswith(name.reading):
                    parts = [name.reading, kana.removeprefix(name.reading)]
            halves = [known.romanised(self.gazetteer, ja, part) for part in parts]
            return self._in_order(*halves) if len(halves) == 2 else ""
        is_read = READ.issuperset(written.sources) and " " not in written.english
        # A bracket may hold an aside. A reading has at most three kana for each kanji, or nearly.
        is_reading = len(ja) <= len(kana) <= 3 * len(ja) + 1
        return known.romanised(self.gazetteer, ja, kana) if is_read and is_reading else ""

    def _may_be_person(self, ja: str, words: Words) -> bool:
        is_listed = any("person" in listing.types for listing in self.gazetteer.names(ja))
        if FOREIGN.fullmatch(ja) and len(parts := BETWEEN_NAMES.split(ja)) > 1:
            tags = [word.tag for word in readings(parts[0]) if word.reading]
            are_words = [any(s.is_common for s in self.gazetteer.words(part)) for part in parts]
            # トム・ライト is a person, and スター・ウォーズ or プレイ・フロム・フクシマ is none.
            is_tagged = any(tag.startswith(PERSON) for tag in (tags[:1] if are_words[0] else tags))
            is_tagged |= words[0].tag.startswith(PERSON) and not are_words[-1]  # ジム・ブラウニング
            return is_listed or is_tagged or not (self.gazetteer.words(parts[0]) or are_words[-1])
        # Almost any kanji is someone's given name, but 佐藤宅 is a house and 山田編 a book.
        senses = self.gazetteer.words(ja.removeprefix(words[0].surface)) if words else ()
        is_word = any(sense.is_common for sense in senses)
        if is_listed or (len(words) > 1 and words[0].tag == f"{PERSON}-姓" and not is_word):
            return True
        # MeCab takes many a surname for the place that it comes from.
        if len(words) < 2 or not words[0].is_proper or senses or self.gazetteer.has(ja):
            return False
        rest = ja.removeprefix(words[0].surface)
        types = {name for listing in self.gazetteer.names(rest) for name in listing.types}
        is_given = len(rest) > 1 and bool(types) and GIVEN_TYPES.issuperset(types)
        return is_given and self._is_surname(words[0].surface)

    def _is_surname(self, ja: str) -> bool:
        return any("surname" in name.types for name in self.gazetteer.names(ja))

    def _sinitic(self, ja: str) -> Written | None:
        """A Chinese or Korean name, in its own language's readings: 趙立堅, Zhao Lijian."""
        row = _SINITIC.get(ja[0])
        if not row or len(ja) > _LONGEST_SINITIC:
            return None
        is_given = any(name.types & GIVEN_TYPES for name in self.gazetteer.names(ja))
        if len(ja) > 1 and (self._is_surname(ja[:2]) or (is_given and len(ja) > 2)):
            return None
        sounds = [self.gazetteer.kanji_readings(kanji, row["readings"]) for kanji in ja[1:]]
        if not all(sounds):
            return None
        joint = "" if row["readings"] == "pinyin" else "-"
        given = joint.join(re.sub("[^a-z]", "", own[0]) for own in sounds).capitalize()
        kind = "foreign_full_name" if given else "foreign_surname"
        return Written(f"{row['en']} {given}".strip(), kind, sources=(row["readings"],))

    def _person(self, ja: str, words: Words) -> Written | None:
        if FOREIGN.fullmatch(ja):
            return self._in_kana(ja, words) or self._foreign(ja, PERSON_TYPES)
        compact = ja.replace(" ", "")
        listings = self.gazetteer.names(compact)
        for listing in listings:
            if "person" in listing.types and len(words) > 1:
                return self._listed_person(compact, listing.reading, listing.glosses[0])
        if sinitic := self._sinitic(compact):
            return sinitic
        is_split = [word.tag for word in words] == [f"{PERSON}-姓", f"{PERSON}-名"]
        is_one_name = any(listing.types & PERSON_TYPES for listing in listings)
        is_one_name |= bool(listings) and len(compact) == 2  # 利永 is no Hisashi Ri.
        if len(words) == 1 or (is_one_name and not (is_split and len(compact) > 2)):
            types = known.types_of_kind(known.kind_of_tag(words[0])) if len(words) == 1 else ()
            is_personal = PERSON_TYPES.issuperset(types) and types
            written = one_word(
                self.gazetteer, compact, words, types if is_personal else PERSON_TYPES
            )
            if written and (not written.kind or kinds()[written.kind].family != PEOPLE):
                return written._replace(kind="surname")
            return written
        return self._full_name(compact, words)

    def _in_kana(self, ja: str, words: Words) -> Written | None:
        """A Japanese full name in katakana, as bookings have it: ヤマダタロウ."""
        parts = [word for word in words if not BETWEEN_NAMES.match(word.surface)]
        has_given_name = len(parts) == 2 and parts[1].tag == f"{PERSON}-名"
        if not has_given_name or _FOREIGN_SOUND.search(ja) or self.gazetteer.has(ja):
            return None
        first, last = (jaconv.kata2hira(word.surface) for word in parts)
        given = [name for name in self.gazetteer.names(last) if name.types & GIVEN_TYPES]
        is_foreign = "・" in ja and parts[0].tag != f"{PERSON}-姓"
        if is_foreign or not (given and self._is_surname(first)):
            return None
        english = self._in_order(hepburn(first).capitalize(), hepburn(last).capitalize())
        return Written(english, "full_name", known.form_of(given), ("clear reading",) * 2)

    def _listed_person(self, ja: str, reading: str, gloss: str) -> Written:
        """The gazetteer writes some Japanese names with the surname first, and some last."""
        parts = known.plain_gloss(gloss, reading).split()
        sound, english = spelling(hepburn(reading)), " ".join(parts)
        for order in (parts, parts[::-1]) if len(parts) == 2 else ():
            if spelling("".join(order)) == sound:
                english = self._in_order(*order)
        given = (name for cut in range(1, len(ja)) for name in self.gazetteer.names(ja[cut:]))
        form = known.form_of([name for name in given if reading.endswith(name.reading)])
        return Written(english, "full_name", form, ("listed person",))

    def _full_name(self, ja: str, words: Words) -> Written | None:
        """A surname and a given name. MeCab's boundary between them is tried first."""
        cuts = [len(words[0].surface), 2, 1, _LONGEST_SURNAME]
        for cut in (cut for cut in cuts if 0 < len(ja) - cut <= _LONGEST_GIVEN_NAME):
            first, last = ja[:cut], ja[cut:]
            is_surname = self._is_surname(first)
            is_given = any(name.types & GIVEN_TYPES for name in self.gazetteer.names(last))
            is_tagged = words[0].tag == f"{PERSON}-姓" or (is_surname and words[0].is_proper)
            is_tagged = is_tagged and cut == cuts[0]
            has_name = any(word.tag.startswith(PERSON) for word in words[1:])
            is_new = is_tagged and len(last) > 1 and not self.gazetteer.has(last)
            if not ((is_surname and is_given) or (is_tagged and has_name) or is_new):
                continue
            surname = one_word(self.gazetteer, first, words[:1], {"surname"})
            given = one_word(self.gazetteer, last, words[-1:], GIVEN_TYPES)
            if not given and cut == cuts[0] and (given := in_pieces(self.gazetteer, words[1:], "")):
                given = given._replace(english=given.english.replace(" ", "").capitalize())
            if surname and given:
                english = self._in_order(surname.english, given.english)
                return Written(english, "full_name", given.form, surname.sources + given.sources)
        return None

    def _in_order(self, surname: str, given: str) -> str:
        return f"{given} {surname}" if self._is_given_first else f"{surname} {given}"

    def _foreign(self, ja: str, types: Collection[str]) -> Written | None:
        """A katakana name, part by part unless the gazetteer has it whole."""
        parts = BETWEEN_NAMES.split(ja)
        if len(parts) == 1:
            words = tuple(analyse(ja))
            if ja in known.USUAL and not any(n.is_newer for n in self.gazetteer.names(ja)):
                written = known.usual_english(self.gazetteer, ja, words)
            elif not (written := one_word(self.gazetteer, ja, words, types)):
                is_several = len(words) > 1 and all(len(word.surface) > 2 for word in words)
                written = katakana_run(self.gazetteer, ja) if is_several else spelt(ja)
            is_person = written and written.kind and kinds()[written.kind].family == PEOPLE
            return written and (written if is_person else written._replace(kind="foreign_surname"))
        pieces = [self._foreign(part, GIVEN_TYPES) for part in parts[:1]]
        pieces += [
            katakana_run(self.gazetteer, part)
            if part in NAME_PARTS and part != parts[-1]
            else self._foreign(part, {"surname"})
            for part in parts[1:]
        ]
        written = known.foreign_name(self.gazetteer, "・".join(parts), types) or joined(pieces)
        form = pieces[0].form if pieces[0] else ""
        return written and written._replace(kind="foreign_full_name", form=form)


def _takes_the(ja: str, written: Written) -> bool:
    """True for an office, and for the Panama Canal, the Sea of Japan or the Nile."""
    if _FOREIGN_RIVER_OR_RANGE.fullmatch(ja):
        return True
    words = written.english.lower().split()
    if len(words) < 2 or written.english.startswith("The "):
        return False
    is_described = not DEFINITE_HEADS.isdisjoint([words[-1], words[0] if words[1] == "of" else ""])
    return written.kind == "government" or (is_described and written.kind in _DESCRIBED_KINDS)


def _adjective(country: str) -> str:
    """South Korean for South Korea, and the name itself if it has no adjective."""
    *first, last = without_article(country).split()
    whole = ADJECTIVES.get(without_article(country))
    return whole[0] if whole else " ".join([*first, ADJECTIVES.get(last, [last])[0]])


def _with_cue(gazetteer: Gazetteer, ja: str, words: Words) -> Written | None:
    """A name that ends in a word such as 駅. The longest such word counts."""
    for cut in range(1, len(words)):
        found = cue_table().get("".join(word.surface for word in words[cut:]))
        joint = words[cut - 1].surface + words[cut].surface
        is_inside = FOREIGN.fullmatch(joint) and gazetteer.has(joint)  # プラグイン, ルイビル
        if found and not is_inside and words[cut - 1].surface not in LINKS:
            written = _around(gazetteer, words, cut, ja)
            return written and written._replace(kind=found[1].name, form="")
    return None


def _around(gazetteer: Gazetteer, words: Words, cut: int, ja: str) -> Written | None:
    """The English of the name `ja`, whose cue starts at word `cut`."""
    cue, kind = cue_table()["".join(word.surface for word in words[cut:])]
    stem = words[:cut]
    stem_ja = ja.removesuffix(cue.ja).strip("・ ")
    if len(cue.ja) == 1 and kind.name not in TRANSLATED_KINDS:
        # The cue is often part of the word: Kiyomizudera Temple, Nihonbashi, Tsurumicho.
        is_apart = stem[-1].is_proper and len(stem_ja) > 1 and not re.match(r"\{}[^ ]", cue.en)
        is_apart |= cue.ja in _ALWAYS_APART
        whole = known.read_name(gazetteer, ja, "", PLACE_TYPES)
        if whole and not (is_apart and cue.en):
            head = cue.en.rpartition(" ")[2] if kind.name in ("temple", "castle") else ""
            return whole._replace(english=f"{whole.english} {head}".strip())
    if cue.ja == "社":  # English says Randolph, and no more.
        return known_part(gazetteer, stem_ja, stem) or in_pieces(gazetteer, stem, kind.name)
    if cue.ja == "国" and stem[-1].tag == f"{PLACE}-一般" and not FOREIGN.fullmatch(stem_ja):
        old = one_word(gazetteer, stem_ja, stem, PLACE_TYPES)  # 信濃国 is Shinano Province.
        return old and Written(f"{old.english} Province", sources=(*old.sources, "cue"))
    if not cue.en:
        return in_pieces(gazetteer, words, kind.name)
    types = PLACE_TYPES if kind.family == PLACES else ()
    rest = known_part(gazetteer, stem_ja, stem, types, ja) or in_pieces(gazetteer, stem, kind.name)
    if not rest:
        return None
    if rest.sources == ("word",) and _is_read_otherwise(gazetteer, stem_ja, ja):
        rest = known.read_name(gazetteer, stem_ja, "", types, ja) or rest
    english = without_article(rest.english)
    if kind.is_lower_case or (kind.name == "government" and rest.kind == "country"):
        english = _adjective(english)
    if cue.ja == "省" and len(stem) == 1 and stem[0].is_proper:
        return Written(f"{english} Province", sources=(*rest.sources, "cue"))
    is_state = cue.ja == "州" and FOREIGN.fullmatch(stem_ja)  # English says Texas, and no more.
    if not (is_state or english.endswith(cue.en)):
        english = cue.around(english)
    return Written(english, sources=(*rest.sources, "cue"))


def _is_read_otherwise(gazetteer: Gazetteer, stem: str, whole: str) -> bool:
    """True for 中京 in 中京区: the word is Chukyo, or Nagoya, and the ward is Nakagyo."""
    as_word = tuple(jaconv.kata2hira(sense.reading) for sense in gazetteer.words(stem))
    as_name = [jaconv.kata2hira(name.reading) for name in gazetteer.names(whole)]
    return bool(as_name) and not any(reading.startswith(as_word) for reading in as_name)
