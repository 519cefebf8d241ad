"""The English of a name that the gazetteer has whole: its usual English, or its likeliest reading.

The gazetteer has no frequencies. How common a reading is shows in the longer names that start with
it, and in UniDic's choice.
"""

import itertools
import math
import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import jaconv

from classdict_tf.lexicon import read_lexicon
from classdict_tf.lexicon.kinds import cue_table, final_cue, seed_names
from classdict_tf.names.gazetteer import Gazetteer, Listing, without_note
from classdict_tf.names.given_names import shipped_given_names
from classdict_tf.names.katakana import spell_back
from classdict_tf.names.romanising import hepburn
from classdict_tf.text.english import without_article
from classdict_tf.text.japanese import KATAKANA, PERSON, PLACE, Morpheme, readings
from classdict_tf.text.name_words import HEAD_WORDS
from classdict_tf.text.sounds import likeness, spelling

USUAL = {row["ja"]: row for row in read_lexicon("usual_names.tsv")}
GIVEN_TYPES = frozenset({"given", "fem", "masc"})
PERSON_TYPES = GIVEN_TYPES | {"surname", "person"}
PLACE_TYPES = frozenset({"place", "station"})
FOREIGN = re.compile(f"[{KATAKANA}]+(?:[・= ][{KATAKANA}]+)*")
# A listing has several types, and the first of these that it has gives its kind.
_KINDS = {
    "company": "company",
    "organization": "association",
    "person": "full_name",
    "station": "station",
    "product": "product",
    "work": "work",
    "place": "town",
    "surname": "surname",
    **dict.fromkeys(sorted(GIVEN_TYPES), "given_name"),
}
_FOREIGN_KINDS = {
    "full_name": "foreign_full_name",
    "surname": "foreign_surname",
    "given_name": "foreign_given_name",
}
_KINDS_OF_TAGS = {
    f"{PERSON}-姓": "surname",
    f"{PERSON}-名": "given_name",
    f"{PERSON}-一般": "foreign_given_name",
    f"{PLACE}-一般": "town",
    f"{PLACE}-国": "country",
}
_TYPES_OF_KINDS = {
    "surname": {"surname"},
    "given_name": GIVEN_TYPES,
    "foreign_given_name": PERSON_TYPES,
    "town": PLACE_TYPES,
    "country": PLACE_TYPES,
}
_ORIGIN = re.compile("-([A-Z][A-Za-z' -]*)$")  # In a lemma: ポール-Paul.
_BODY_TYPES = frozenset({"company", "organization", "product"})
_TITLE_CASE = re.compile(r"(?:the )?[A-ZÀ-Þ]\S*(?: (?:[^a-z]\S*|of|the|and|for|de|on|in|no))*")
_ERA = re.compile(" (?:era|period)$")
_GOES_ON = re.compile(r"\w \([^()]*\) [a-z][a-z ]*$")  # American-style (weak) drip coffee
_PAIR = re.compile(" and |-Japanese")
_ABROAD = re.compile(r"\(.*(?:China|Korea|Taiwan)")
_JAPANESE_NAMES = (f"{PERSON}-姓", f"{PERSON}-名")
_MACRONS = str.maketrans("āīūēōĀĪŪĒŌûô", "aiueoAIUEOuo")
_LEGAL_FORM = re.compile(r",? (?:Inc|Ltd|Limited|Co\.,? Ltd)\.?$")
# What each sign adds to the log-odds of a reading.
_READ_SO_HERE, _IN_UNIDIC, _FITS_TYPE, _PER_LOG_OF_LONGER_NAMES = 2.0, 1.0, 1.5, 1.2
_IN_WHOLE_NAME, _PER_LOG_PROBABILITY_OF_KANJI = 5.0, 0.45
_ALIKE = 0.7  # A gloss of several words that sounds less like the name is its official title.
_RELATED = 0.5  # A gloss that sounds less like the name is another name.
_SPELLINGS_OF_A_NAME = 4  # A sound that has so many is a common Japanese name.
_CLEAR_SHARE = 0.8  # Of the probability of all readings.


class Written(NamedTuple):
    """A name's English, and what is known of the name."""

    english: str
    kind: str = ""  # One of kinds.tsv, or empty if nothing tells.
    form: str = ""  # male or female.
    sources: tuple[str, ...] = ()  # How each part's English was found. The confidence rests on it.


def is_title_case(english: str) -> bool:
    return bool(_TITLE_CASE.fullmatch(english))


def kind_of_tag(word: Morpheme) -> str:
    return _KINDS_OF_TAGS.get(word.tag, "")


def types_of_kind(kind: str) -> Collection[str]:
    return _TYPES_OF_KINDS.get(kind, ())


def usual_english(gazetteer: Gazetteer, ja: str, words: Sequence[Morpheme]) -> Written | None:
    """The English of a well-known name, or of one that is translated and not merely read."""
    kind = kind_of_tag(words[0]) if len(words) == 1 else ""
    if row := USUAL.get(ja) or USUAL.get(ja.replace("・", "")):
        return Written(row["en"], row["kind"], sources=("usual",))
    cue_kind = cue_table()[cue][1].name if (cue := final_cue(ja[1:])) else ""
    listings = gazetteer.names(ja)
    for gloss in _glosses_as_a_word(gazetteer, ja, words):
        listed = next((n for n in listings if gloss in map(without_note, n.glosses)), None)
        kind = kind or cue_kind or (kind_of_listing(ja, listed) if listed else "")
        return Written(gloss, kind, sources=("word",))
    others = [listing for listing in listings if "work" not in listing.types] or listings
    for listing in sorted(others, key=lambda listing: listing.types.isdisjoint(_BODY_TYPES)):
        english = (gloss for gloss in listing.glosses if HEAD_WORDS & set(gloss.lower().split()))
        gloss = plain_gloss(next(english, listing.glosses[0]), listing.reading)
        is_body = listing.types & _BODY_TYPES and not (kind or _is_official_title(ja, gloss))
        is_translated = not (_only_reads(gloss, listing.reading) or FOREIGN.fullmatch(ja))
        is_translated &= not without_article(gloss)[0].islower()
        is_only = len(words) > 1 or all(other.reading == listing.reading for other in listings)
        # A place in China or Korea has its own English: 成都, Chengdu.
        is_only |= kind == "town" and bool(_ABROAD.search(listing.glosses[0]))
        if cue_kind == "nature" and _is_nickname(ja, gloss):
            continue
        if is_body or (is_translated and not listing.types & PERSON_TYPES and is_only):
            return Written(gloss, cue_kind or kind_of_listing(ja, listing), sources=("translated",))
    return None


def _is_nickname(ja: str, gloss: str) -> bool:
    """True for Big Ditch, which is the first gloss of ミシシッピ川."""
    stem = FOREIGN.match(ja)
    parts = [gloss, *gloss.split()]
    return bool(stem and not any(sounds_like(stem[0], part, _RELATED) for part in parts))


def _glosses_as_a_word(gazetteer: Gazetteer, ja: str, words: Sequence[Morpheme]) -> Iterator[str]:
    """The names among JMdict's senses: the first sense, or any if MeCab sees a name."""
    senses = gazetteer.words(ja)
    word = words[0] if len(words) == 1 and words[0].is_proper else None
    if word and word.reading and not (word.tag.endswith("国") or FOREIGN.fullmatch(ja)):
        # 宮城 is Miyagi and not the Imperial Palace, and the surname 高砂 is not Taiwan.
        heard = jaconv.kata2hira(word.reading)
        own = [name for name in gazetteer.names(ja) if name.reading == heard]
        if any(name.types & PERSON_TYPES or _ABROAD.search(name.glosses[0]) for name in own):
            senses = tuple(sense for sense in senses if sense.is_common)
        senses = tuple(s for s in senses if s.reading == heard or FOREIGN.fullmatch(s.reading))
        glosses = (_ERA.sub("", without_note(sense.glosses[0])) for sense in senses)
        if any(_only_reads(gloss, heard) for gloss in glosses):
            return  # 阪神 is Hanshin before it is Osaka-Kobe, and 明治 is just Meiji.
        senses = senses[:1]
    for sense in senses if word else senses[:1]:
        gloss, *others = (plain_gloss(gloss, sense.reading) for gloss in sense.glosses)
        if _is_official_title(ja, gloss):
            gloss = next((g for g in others if is_title_case(g) and sounds_like(ja, g)), gloss)
        gloss = _with_capital_cue(ja, gloss)
        # 中日 is the name Chunichi before it is China and Japan.
        is_pair = len(ja) == 2 and bool(_PAIR.search(gloss))
        is_pair = is_pair and any(name.reading == sense.reading for name in gazetteer.names(ja))
        if is_title_case(gloss) and not (is_pair or _GOES_ON.search(sense.glosses[0])):
            yield gloss


def _with_capital_cue(ja: str, gloss: str) -> str:
    """JMdict may leave the last word of an event in lower case: Great East Japan earthquake."""
    start, _, last = gloss.rpartition(" ")
    cue, kind = cue_table().get(final_cue(ja[1:]) or "", (None, None))
    is_event = cue and kind and kind.name == "history" and cue.en == last.capitalize()
    return f"{start} {last.capitalize()}" if is_event and " " in start else gloss


def _is_official_title(ja: str, gloss: str) -> bool:
    """True for Du Pont de Nemours, where the katakana says only Dupont."""
    return bool(FOREIGN.fullmatch(ja)) and " " in gloss and not sounds_like(ja, gloss)


def sounds_like(ja: str, english: str, least: float = _ALIKE) -> bool:
    return likeness([Morpheme(ja, "", ja, "")], english.split()) > least


def foreign_name(gazetteer: Gazetteer, ja: str, types: Collection[str]) -> Written | None:
    """A katakana name in its commonest spelling. A listing with one of `types` is preferred."""
    listings = [n for n in gazetteer.names(ja) if jaconv.hira2kata(n.reading) == ja]
    listings.sort(key=lambda listing: listing.types.isdisjoint(types))
    fitting = [name for name in listings if name.types.intersection(types)] or listings
    glosses = [plain_gloss(gloss, "") for listing in fitting for gloss in listing.glosses]
    origins = (_ORIGIN.search(word.lemma) for word in readings(ja) if word.is_proper)
    glosses += [origin[1] for origin in origins if origin]
    glosses = [_as_said(ja, gloss) for gloss in glosses]
    if native := _as_japanese_name(gazetteer, ja):
        glosses.append(native)
    if not (glosses := list(dict.fromkeys(glosses))):
        return None
    kind = kind_of_listing(ja, listings[0], types) if listings else "foreign_surname"
    glosses = [gloss for gloss in glosses if not _is_official_title(ja, gloss)] or glosses
    if not PERSON_TYPES.isdisjoint(types):  # The gazetteer has "Robinson, Eric" as two glosses.
        glosses = [gloss for gloss in glosses if sounds_like(ja, gloss, _RELATED)] or glosses
    english, share = glosses[0], 1.0
    if "・" not in ja and " " not in english:
        # With no type asked for, an ordinary word is no better a spelling: Paul, and not Pool.
        is_person = not (types and PERSON_TYPES.isdisjoint(types))
        english, share = spell_back(ja, tuple(glosses), is_person)
        # The user's copy may know a spelling that is newer than our frequencies.
        is_newer = any(listing.is_newer for listing in listings)
        is_japanese = any(word.tag in _JAPANESE_NAMES for word in readings(ja)[:1])
        if english not in glosses and (is_newer or is_japanese):
            english = native if is_japanese and native else glosses[0]
    source = "one spelling" if share >= _CLEAR_SHARE else "several spellings"
    if english == native and not listings:
        return Written(native, "given_name", form_of(gazetteer.names(ja)), ("kana name",))
    return Written(english, kind, _foreign_form(ja, english, listings), (source,))


def _as_said(ja: str, gloss: str) -> str:
    """Drake for ドレーク, which the gazetteer glosses as Francis Drake."""
    if " " not in gloss or "・" in ja:
        return gloss
    word, last = [Morpheme(ja, "", ja, "")], gloss.split()[-1]
    is_likelier = likeness(word, [last]) > likeness(word, gloss.split())
    return last if is_likelier and sounds_like(ja, last) else gloss


def _as_japanese_name(gazetteer: Gazetteer, katakana: str) -> str:
    """Its Hepburn, if several Japanese people's names are read so: タケオ."""
    listings = gazetteer.names(jaconv.kata2hira(katakana))
    count = sum(not listing.types.isdisjoint(PERSON_TYPES) for listing in listings)
    is_name = count >= _SPELLINGS_OF_A_NAME and "ー" not in katakana
    return hepburn(katakana).capitalize() if is_name else ""


def read_name(
    gazetteer: Gazetteer, ja: str, heard: str, types: Collection[str], whole: str = ""
) -> Written | None:
    """The likeliest reading of a Japanese name.

    `heard` is MeCab's reading of it in its sentence, if MeCab took it for a name. `whole` is a
    longer name that starts with it, whose reading settles the matter if the gazetteer has it.
    """
    listings: dict[str, list[Listing]] = {}
    for listing in gazetteer.names(ja):
        listings.setdefault(jaconv.kata2hira(listing.reading), []).append(listing)
    heard = jaconv.kata2hira(heard)
    if heard:
        listings.setdefault(heard, [])
    is_given = GIVEN_TYPES.issuperset(types) and bool(types)  # It starts no full name.
    if not listings:
        reading = shipped_given_names().likeliest(ja) if is_given else ""
        english = reading and romanised(gazetteer, ja, reading)
        return Written(english, "given_name", sources=("read by kanji",)) if english else None
    odds = dict.fromkeys(listings, 1.0)
    if len(listings) > 1:
        in_unidic = {jaconv.kata2hira(word.reading) for word in readings(ja) if word.is_proper}
        of_type = "place" if "place" in types else "person"
        longer = [] if is_given else gazetteer.longer_readings(ja, of_type)
        in_whole = [listing.reading for listing in gazetteer.names(whole)] if whole else []
        for reading, own in listings.items():
            signs = [
                (_READ_SO_HERE, reading == heard),
                (_IN_UNIDIC, reading in in_unidic),
                (_FITS_TYPE, any(listing.types.intersection(types) for listing in own)),
                (_IN_WHOLE_NAME, any(other.startswith(reading) for other in in_whole)),
            ]
            count = sum(other.startswith(reading) for other in longer)
            log_odds = sum(weight for weight, is_seen in signs if is_seen)
            if is_given:
                by_kanji = shipped_given_names().log_probability(ja, reading)
                log_odds += _PER_LOG_PROBABILITY_OF_KANJI * by_kanji
            odds[reading] = math.exp(log_odds + _PER_LOG_OF_LONGER_NAMES * math.log1p(count))
    best = max(odds, key=odds.__getitem__)
    source = "clear reading" if odds[best] >= _CLEAR_SHARE * sum(odds.values()) else "one reading"
    own = sorted(listings[best], key=lambda listing: listing.types.isdisjoint(types))
    kind = kind_of_listing(ja, own[0], types) if own else ""
    english = romanised(gazetteer, ja, best)
    return Written(english, kind, form_of(own), (source,)) if english else None


def romanised(gazetteer: Gazetteer, ja: str, reading: str) -> str:
    """Hepburn, in which two vowels stay two where they belong to two kanji: 松浦, Matsuura."""
    reading, parts = jaconv.kata2hira(reading), []
    for previous, kanji in itertools.pairwise(ja) if re.search(".[うお]", reading) else ():
        sounds = tuple(map(jaconv.kata2hira, gazetteer.kanji_readings(previous, "ja_on")))
        for own in gazetteer.kanji_readings(kanji, "ja_kun"):
            own = own.strip("-").replace(".", "")
            at = reading.rfind(own, 1)
            if reading[: at + 1].endswith(sounds):  # The う of 相馬 is that of そう.
                continue
            if own[0] in "うお" and at > 0 and (len(own) > 1 or own == "お" != reading[at - 1]):
                parts.append(reading[:at])
                reading = reading[at:]
                break
    letters = [hepburn(part) for part in (*parts, reading)]
    return "".join(letters).replace("'", "").capitalize() if all(letters) else ""


def plain_gloss(gloss: str, reading: str) -> str:
    """A gloss as running text, in our romanisation: Chuo University for "Chuuou university"."""
    spoken = jaconv.kata2alphabet(jaconv.hira2kata(reading))
    name = _LEGAL_FORM.sub("", without_note(gloss))
    if not is_title_case(name):  # Dazai Osamu, Japanese author
        name = re.split(", | - ", name)[0]
    words = name.translate(_MACRONS).split()
    for index, word in enumerate(words):
        if word.lower().replace("'", "") in spoken.replace("'", ""):
            words[index] = re.sub("([Oo])(?:o|u(?!e))|([Uu])u", r"\1\2", word)
        elif index and word in HEAD_WORDS:
            words[index] = word.capitalize()
    name = re.sub(r"^M(?:t|ount) ", "Mt. ", " ".join(words))
    return (name.replace(" No ", " no ") if "の" in reading else name) or gloss


def kind_of_listing(ja: str, listing: Listing, wanted: Collection[str] = ()) -> str:
    types = listing.types.intersection(wanted) or listing.types
    kind = next((kind for name, kind in _KINDS.items() if name in types), "")
    return _FOREIGN_KINDS.get(kind, kind) if FOREIGN.fullmatch(ja) else kind


def form_of(listings: Sequence[Listing]) -> str:
    """A given name's gender, if the listings agree on it."""
    types = {name for listing in listings for name in listing.types}
    if ("fem" in types) == ("masc" in types):
        return ""
    return "female" if "fem" in types else "male"


def _foreign_form(ja: str, english: str, listings: Sequence[Listing]) -> str:
    """The gazetteer gives few foreign names a gender, but a name in -a is seldom a man's."""
    seeds = (seed.form for seed in seed_names() if seed.ja == ja)
    return next(seeds, "") or form_of(listings) or ("female" if english.endswith("a") else "")


def _only_reads(gloss: str, reading: str) -> bool:
    """Whether the gloss says no more than the sound. It may leave out an ending such as 市."""
    return spelling(hepburn(reading)).startswith(spelling(gloss))
