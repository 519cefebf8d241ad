"""Lists, routes, chains of places and street addresses. The engine sees each as one item."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from classdict_tf.lexicon.word_classes import StandIn
from classdict_tf.text.english import without_article
from classdict_tf.text.families import PEOPLE, PLACES, VENUES
from classdict_tf.text.name_words import HEADS
from classdict_tf.text.protected import Kind
from classdict_tf.text.quantities.units import counter_after, unit_beside
from classdict_tf.text.spans import Span
from classdict_tf.translation.mending import Replacement
from classdict_tf.translation.name_slots import NameSlot
from classdict_tf.translation.results import Kept, Method, Placed
from classdict_tf.translation.slots import Carrier, Location, Search, Slot
from classdict_tf.translation.span_slots import QuantitySlot, SignSlot, SpanSlot
from classdict_tf.translation.stand_ins import StandIns

_DIVISION = "都道府県市区町村郡"
_AFTER_PLACE = re.compile(f"([{_DIVISION}]?)\\s?")
_STREET_NUMBER = re.compile(r"[0-9]{1,4}(?:-[0-9]{1,4}){1,3}")
_POSTCODE = re.compile(r"〒? ?[0-9]{3}-[0-9]{4}")
_IN_A_LIST = re.compile(r"(?:と|や|および|及び|(?P<or>または|か))?(?P<comma>[、，,・･]\s?)?")
_OPENING = re.compile(r"\s?[（(]\s?(?P<about>約)?")
_CLOSING = re.compile(r"\s?[）)]")
_ENDS_A_WORD = re.compile(r"[ぁ-ゖ\W]|$")
_ENDS_A_RANGE = re.compile("まで|[にへ]")
_PAIRS = 2  # How many pairs of stand-ins are tried for a list that is the subject.
_PAIR_WEIGHT = 5.0  # Their prior weight in choosing, as any other stand-in gives the wrong verb.


@dataclass
class JoinedSlot(Slot):
    parts: Sequence[Slot]
    aside: str = ""  # If so, it is its first part with this English after it.

    def __post_init__(self) -> None:
        self.is_name = any(part.is_name for part in self.parts)

    @property
    def may_go_as_written(self) -> bool:
        return all(isinstance(part, NameSlot) and part.phrase.is_guess for part in self.parts)

    def locate_as_written(self, carrier: Carrier, search: Search) -> Location:
        found = [part.locate_as_written(carrier, search) for part in self.parts]
        return Location([], all(at.is_certain and not at.places for at in found))

    def replacement(self, carrier: Carrier, place: Span, translation: str) -> Replacement:
        if self.aside and isinstance(self.parts[0], QuantitySlot):
            own = self.parts[0].replacement(carrier, place, translation)
            word, whole = unit_beside(translation, own.place)
            unit = translation[own.place.end : whole.end] if word else ""
            place = Span(own.place.start, own.place.end + len(unit))
            return replace(own, place=place, english=own.english + unit + self.aside)
        plain = super().replacement(carrier, place, translation)
        if self.english.startswith("from "):
            before = re.search(r"\b(?:from|to|until|in|into|at) $", translation[: place.start][-8:])
            plain = replace(
                plain, place=Span(place.start - len(before[0] if before else ""), place.end)
            )
        return replace(plain, is_name=self.parts[0].is_name)

    def placed(self, carrier: Carrier, method: Method) -> list[Placed]:
        return [name for part in self.parts for name in part.placed(carrier, method)]

    def kept(self, method: Method) -> list[Kept]:
        return [span for part in self.parts for span in part.kept(method)]


class Joiner:
    def __init__(self, text: str, stand_ins: StandIns, may_retry: bool) -> None:
        self._text, self._stand_ins, self._may_retry = text, stand_ins, may_retry

    def join(self, slots: list[Slot]) -> list[Slot]:
        """The slots, in order, with those that belong together made into one."""
        rules = self._address, self._compound, self._aside, self._range, self._route, self._list
        for rule in rules:
            joined, index = [], 0
            while index < len(slots):
                slot = (rule(slots, index) if index + 1 < len(slots) else None) or slots[index]
                joined.append(slot)
                while index < len(slots) and slots[index].span.end <= slot.span.end:
                    index += 1
            slots = joined
        return slots

    def _address(self, slots: Sequence[Slot], start: int) -> Slot | None:
        """神奈川県横浜市青葉区瑞穂台2丁目5番8号, which English writes from its end to its start."""
        has_postcode = bool(_POSTCODE.fullmatch(slots[start].english))
        first = index = start + has_postcode
        if has_postcode and self._gap(slots[start], slots[first]).strip():
            return None
        places, end = [], slots[first].span.end
        while index < len(slots) and self._may_be_place(slots[index]):
            after = _AFTER_PLACE.match(self._text, slots[index].span.end)
            assert after
            is_next = index + 1 < len(slots) and slots[index + 1].span.start == after.end()
            head = after[1] if is_next or _ENDS_A_WORD.match(self._text, after.end(1)) else ""
            places.append(_with_head(slots[index].english, head))
            end, index = slots[index].span.end + len(head), index + 1
            if not is_next or self._text[end - 1] not in _DIVISION:
                break
        town = index - 1
        if places and index < len(slots) and not self._text[end : slots[index].span.start].strip():
            end, index = self._street(slots, index, places, end)
        if not places or index - start < 2:
            return None
        english = ", ".join(map(without_article, reversed(places)))
        english += f" {slots[start].english}" if has_postcode else ""
        return _joined(slots[start:index], english, slots[town], end=end)

    def _street(
        self, slots: Sequence[Slot], index: int, places: list[str], end: int
    ) -> tuple[int, int]:
        """Adds the street number, the building and the room. Returns the new end and index."""
        number = slots[index].english
        if number.endswith("-chome"):
            places[-1] += f" {number}"
        elif _STREET_NUMBER.fullmatch(number):
            places[-1] = f"{number} {places[-1]}"
        else:
            return end, index
        building, index = [], index + 1
        while index < len(slots) and not self._gap(slots[index - 1], slots[index]).strip():
            if not _ENDS_A_WORD.match(self._text, slots[index].span.end) and not self._touches(
                slots, index
            ):
                break
            building.append(slots[index].english)
            index += 1
        places += [" ".join(building)] if building else []
        return slots[index - 1].span.end, index

    def _compound(self, slots: Sequence[Slot], start: int) -> Slot | None:
        """A name and what touches it: 白鷺ハイツ203, or Zeta京都駅."""
        end = start + 1
        while end < len(slots) and self._touches(slots, end - 1):
            pair = slots[end - 1 : end + 1]
            is_number = _kind(pair[1]) is Kind.NUMBER and pair[1].span.of(self._text).isdigit()
            if is_number and not _ENDS_A_WORD.match(self._text, pair[1].span.end):
                break
            is_numbered = is_number or _kind(pair[1]) is Kind.LABEL
            if not (self._family(pair[0]) and (is_numbered or self._family(pair[1]))):
                break
            end += 1
        parts = slots[start:end]
        if len(parts) < 2:
            return None
        english = " ".join([parts[0].english, *(without_article(p.english) for p in parts[1:])])
        return _joined(parts, english, next(part for part in reversed(parts) if self._family(part)))

    def _aside(self, slots: Sequence[Slot], start: int) -> Slot | None:
        """An item with another in brackets, which engines tend to drop: 鷹宮さん（48）."""
        first, second = slots[start : start + 2]
        opening = _OPENING.fullmatch(self._gap(first, second))
        closing = _CLOSING.match(self._text, second.span.end)
        if not (opening and closing) or isinstance(first, SignSlot):
            return None
        aside = f" ({'about ' if opening['about'] else ''}{second.english})"
        joined = _joined([first, second], first.english + aside, first, closing.end())
        joined.aside = aside
        return joined

    def _range(self, slots: Sequence[Slot], start: int) -> Slot | None:
        """%sから%sまで. As one item, its ends cannot change places."""
        first, second = slots[start : start + 2]
        are_codes = self._family(first) == self._family(second) == "code"
        is_ended = _ENDS_A_RANGE.match(self._text, second.span.end)
        if not (are_codes and is_ended and self._gap(first, second) == "から"):
            return None
        return _joined([first, second], f"from {first.english} to {second.english}", second)

    def _route(self, slots: Sequence[Slot], start: int) -> Slot | None:
        """Items with signs between them: 京都駅→嵐山→祇園."""
        end = start + 1
        while end + 1 < len(slots) and isinstance(slots[end], SignSlot):
            if any(self._gap(*slots[at : at + 2]).strip() for at in (end - 1, end)):
                break
            end += 2
        parts = slots[start:end]
        if len(parts) < 2 or isinstance(parts[0], SignSlot):
            return None
        heads = [part for part in parts if self._family(part)]
        joined = _joined(parts, "".join(p.english for p in parts), heads[0] if heads else parts[0])
        if not heads:  # The stand-in for a price would bring a unit along.
            joined.carriers = (c._replace(after="") for c in joined.carriers if not c.span_class)
        return joined

    def _list(self, slots: Sequence[Slot], start: int) -> Slot | None:
        """Names of one family, or codes, with と or commas between them."""
        family, links = self._family(slots[start]), []
        for first, second in itertools.pairwise(itertools.islice(slots, start, None)):
            link = _IN_A_LIST.fullmatch(self._gap(first, second))
            if not (family and link and link[0] and self._family(second) == family):
                break
            links.append(link)
        parts = slots[start : start + len(links) + 1]
        # In AとBの息子, the の may belong to B alone.
        if not links or len(links) == 1 and self._text.startswith("の", parts[1].span.end):
            return None
        word = " or " if any(link["or"] for link in links) else " and "
        if family != PEOPLE and len(links) == 1 and links[0][0] == links[0]["comma"]:
            word = ", "  # 東京・新宿 may be one place.
        english = ", ".join(part.english for part in parts[:-1]) + word + parts[-1].english
        joined = _joined(parts, english, parts[0])
        if word == " and " and self._text.startswith(("は", "が", "も"), joined.span.end):
            joined.carriers = _in_pairs(joined.carriers)
        if joined.may_go_as_written and self._may_retry:  # The engine may know these names.
            itself = StandIn(joined.span.of(self._text), english)
            as_written = Carrier(itself, Method.ITSELF, is_required=False)
            joined.carriers = itertools.chain([as_written], joined.carriers)
        return joined

    def _family(self, slot: Slot) -> str:
        """The family of a name, "code" for a code, and nothing for what cannot be in a list."""
        if isinstance(slot, JoinedSlot):
            return "" if slot.english.startswith("from ") else self._family(slot.parts[0])
        if isinstance(slot, NameSlot):
            family = self._stand_ins.family(slot.phrase.entries[0].word_class)
            return "" if slot.phrase.derives else {VENUES: PLACES}.get(family, family)
        if _kind(slot) not in (Kind.CODE, Kind.VARIABLE, Kind.WORD):
            return ""
        assert isinstance(slot, SpanSlot)
        if slot.span != slot.protected.span:  # It has taken in さん.
            return PEOPLE
        return "" if counter_after(self._text, slot.span.end) else "code"

    def _may_be_place(self, slot: Slot) -> bool:
        """A town's name is often a surname too, so any class will do."""
        return isinstance(slot, NameSlot) and not slot.phrase.derives

    def _gap(self, first: Slot, second: Slot) -> str:
        return self._text[first.span.end : second.span.start]

    def _touches(self, slots: Sequence[Slot], index: int) -> bool:
        return index + 1 < len(slots) and slots[index].span.end == slots[index + 1].span.start


def _kind(slot: Slot) -> Kind | None:
    return slot.protected.kind if isinstance(slot, SpanSlot) else None


def _with_head(english: str, head: str) -> str:
    word = HEADS.get(head, ("",))[0].capitalize()
    return english if word.lower() in english.lower() else f"{english} {word}"


def _joined(parts: Sequence[Slot], english: str, head: Slot, end: int = 0) -> JoinedSlot:
    """`head` is the part whose stand-ins carry the whole."""
    carriers = (c for c in head.carriers if c.method not in (Method.ITSELF, Method.INLINE))
    span = Span(parts[0].span.start, max(end, parts[-1].span.end))
    return JoinedSlot(span, english, carriers, head.neutral, parts)


def _in_pairs(carriers: Iterator[Carrier]) -> Iterator[Carrier]:
    """First sends "Tom and Mary" for a list that is the subject, so that the verb is plural."""
    singles = list(itertools.islice(carriers, _PAIRS))
    for first, second in zip(singles, [*singles[1:], singles[0]], strict=True):
        one, other = first.stand_in, second.stand_in
        pair = StandIn(f"{one.ja}と{other.ja}", f"{one.en} and {other.en}")
        yield first._replace(stand_in=pair, weight=_PAIR_WEIGHT)
    yield from singles
    yield from carriers
