"""Finding the quantities of a Japanese text, with their ranges and lists."""

import re
from collections.abc import Iterator
from itertools import accumulate

from classdict_tf.lexicon import read_lexicon
from classdict_tf.text.japanese import KANJI, KATAKANA, analyse
from classdict_tf.text.name_words import any_of
from classdict_tf.text.normalising import fold
from classdict_tf.text.quantities.amounts import (
    EVEN_ODDS,
    HALF_PRICE,
    IN_TENTHS,
    KANJI_DIGITS,
    KANJI_NUMERALS,
    MULTIPLIERS,
    NUMBER,
    TIMES_TENTHS,
    VAGUE_NUMBER,
    VULGAR_FRACTIONS,
    least_value,
    read_amount,
)
from classdict_tf.text.quantities.moments import (
    ERA_INITIAL,
    HALF,
    SHORT_WEEKDAY,
    SMALL,
    WEEKDAY_KANJI,
    read_moment,
)
from classdict_tf.text.quantities.qualifiers import qualified, with_unit_before
from classdict_tf.text.quantities.records import RECORD, read_record
from classdict_tf.text.quantities.units import COUNTER, NO_UNIT, UNITS
from classdict_tf.text.quantities.values import Amount, Link, Moment, Quantity, Value
from classdict_tf.text.spans import Span

MAY_HOLD_ANY = re.compile(
    f"[0-9０-９{KANJI_NUMERALS}{VULGAR_FRACTIONS}曜萬]|元年|正午|{HALF_PRICE}|[〜~～][{WEEKDAY_KANJI}]"
)
_NUMERAL = f"[0-9{KANJI_NUMERALS}{VULGAR_FRACTIONS}]"
_START = re.compile(
    rf"""(?<![0-9]){_NUMERAL} | [{WEEKDAY_KANJI}]曜 | {SHORT_WEEKDAY} | {HALF_PRICE} | 数{_NUMERAL}
    | (?:(?<![{KANJI}])|(?<=[日曜年月])|(?=午))(?:{HALF})[の\ ]?{_NUMERAL}
    | (?:[{KANJI}]{{2}}|{ERA_INITIAL}|['’])(?:{SMALL}|元)年 | 西暦 | 正午
    | (?:マイナス|氷点下|零下|[▲△±]){_NUMERAL}
    | (?:(?<![0-9A-Za-z])[-−+])?[¥$€£]?{_NUMERAL}""",
    re.VERBOSE,
)
# The last number of AB-1234, 090-1234 or +81 90 1234. One with 万 must never be parted from that.
_ENDS_A_CODE = re.compile(
    r"""(?: (?<=[A-Za-z_\#@\\]) | (?<=[A-Za-z0-9_][-.+=_]) | (?<=[0-9][:/,]) )
        (?![0-9.,]{1,20}[百千万億兆])[0-9]
    | (?<=[0-9]{2}\ )[0-9]{3,4}(?:から|[〜~、])""",
    re.VERBOSE,
)
_DASH = "[ ]?(?:[~〜]|[-−–ー―](?![0-9]{1,9}[-−–ー―]))[ ]?"
_UP_TO = "以上、?(?=[^、。]{1,12}?(?:未満|以下))"  # 10名以上20名未満
_LINK = re.compile(
    rf"(?P<range>(?:{_DASH}|(?P<from>から、?))(?:翌(?=[0-9]))?|{_UP_TO}|対)|[、・]|,(?![0-9]{{3}})"
)
# A number that takes its unit from a later one: 3〜5万円, 8月13〜16日, 5、6、7番.
_BORROWS = re.compile(
    rf"""(?:[-−▲△¥$]|(?:{HALF})の?|(?:[0-9]{{4}}年)?{SMALL}月|(?!{_NUMERAL}|数)[{KANJI}]{{2}})?
    (?P<own>{VAGUE_NUMBER}|{NUMBER})
    (?=(?:(?:{_LINK.pattern})[-−▲△]?(?P<last>{VAGUE_NUMBER}|{NUMBER})){{1,11}}
       (?P<counter>{COUNTER}|[月時割])?)""",
    re.VERBOSE,
)
# 4、50人 is 40 or 50 people.
_ROUGH_TENS = re.compile(f"(?:{'|'.join(f'{n}、{n + 1}0' for n in range(1, 9))})(?![0-9日番号])")
_ENDS_A_RANGE = re.compile("まで|[にへ]|の間")
# 三対一 is a score or a ratio, and 一対一 is "one-on-one".
_SCORE = f"(?<![{KANJI}])(?!一対一(?!{_NUMERAL})){NUMBER}対{NUMBER}(?![{KANJI}つ])"
_KANJI_RUN = re.compile(
    f"""(?<![0-9数{KANJI_NUMERALS}])
    (?: (?P<score_or_record>{_SCORE}|{RECORD.pattern}) | [{KANJI_NUMERALS}]++(?!数) )""",
    re.VERBOSE,
)
# The numerals of receipts and contracts: 金参萬円.
_FORMAL = re.compile(f"(?<![持古新])[壱弐参伍拾萬{KANJI_NUMERALS}]{{2,16}}+(?=円)")
_AS_PLAIN = str.maketrans("壱弐参伍拾萬", "一二三五十万")
_ASKS = "[?？]|か(?![らかっりるけ])|(?:の|でしょう|だろう|っけ)(?:。|$)"
# 何百人 is as vague as 数百人, unless it asks how many.
_SO_MANY = re.compile(
    f"""(?:(?<![如幾])[何幾](?=[十百千万億兆])|(?<=[0十百千])何(?={COUNTER}))
    (?=[十百千万億兆]{{0,3}}(?:{COUNTER})?(?:も|という|単位)|(?![^。]{{0,40}}(?:{_ASKS})))""",
    re.VERBOSE,
)
_VAGUE = re.compile(
    f"(?<![0-9{KANJI_NUMERALS}])(?P<amount>{VAGUE_NUMBER})"
    f"(?!分の{_NUMERAL})(?={COUNTER}|[のもはがをでと]|(?:[~〜]|から)(?:数|{_NUMERAL}))"
    f"|[数何幾][{KANJI_NUMERALS}]+|[0-9{KANJI_NUMERALS}]{{1,3}}[数何][十百千万億兆]*"
)
_NO_MINUTES = re.compile(f"{IN_TENTHS}|{EVEN_ODDS}|(?<=.分).厘|(?<=五分)五分")
_WORDS = [(row["kind"], ja) for row in read_lexicon("number_words.tsv") for ja in row["ja"].split()]
_IDIOM = re.compile(any_of(ja for kind, ja in _WORDS if kind == "idiom"))
_LOOKALIKES = "|".join(ja for kind, ja in _WORDS if kind == "word")
# No such word goes on from a number, a date or a time: 三時十二分の電車.
_LOOKALIKE = re.compile(
    f"(?<![-−第0-9.{KANJI_NUMERALS}])(?<!{_NUMERAL}[年月時])(?<!{_NUMERAL}時間)(?:{_LOOKALIKES})"
)
_SECOND_OF_A_FEW = re.compile("(?<=二、)三|(?<=三、)四|(?<=四、)五|(?<=五、)六")
_LABEL_BEFORE = re.compile(f"[{KANJI}{KATAKANA}A-Za-z.] ?$")  # As in 図2、3.
_COUNTED = re.compile(f"{COUNTER}|[月時割]|{TIMES_TENTHS}|(?:[、・〜~]|から)数?{_NUMERAL}")
_IN_A_QUANTITY = re.compile(f"(?:{_NUMERAL}(?:[年月時、]|時間)|{HALF})の?$")
_OPEN_END = re.compile("[~〜](?=$|[。、!！)）/\\s]|で|の|と)")  # 1,000円〜
# 十分 is also "enough", and 一時 "for a while", but not before these.
_SURELY_TIME = re.compile("時(?:半|.{1,3}分)|分(?:間|後|前|以内|ほど|[くぐ]らい|かか)")
_CHANGE = re.compile(
    "(?P<to>にまで|に|まで|へと?)?(?:[上下]が|[上下]げ|[増減]|上昇|低下|下落|落ち|伸び)"
)
_PER = re.compile("(?:あたり|当たり|につき)?")
_DASH_AFTER = re.compile(f"(?:{_DASH}|から){_NUMERAL}")
_MOST_VALUES, _MOST_IN_A_RATE = 12, 2
_PRICED_WEIGHT = 100  # Shops price meat by 100 g.


def without_lookalikes(text: str) -> str:
    """The text with NUL in place of each word that only seems to hold a quantity: 一元化, 2度と."""
    return _LOOKALIKE.sub(lambda word: "\0" * len(word[0]), text)


def find_quantities(text: str) -> Iterator[Quantity]:
    """In order, without overlaps. The text's digits and Latin letters must be narrow."""
    if not MAY_HOLD_ANY.search(text):
        return
    text = _FORMAL.sub(lambda match: match[0].translate(_AS_PLAIN), text)
    text = _VAGUE.sub(_if_amount, _SO_MANY.sub("数", text))
    text = _KANJI_RUN.sub(_if_numeral, text)
    position = 0
    while start := _START.search(text, position):
        is_in_code = _ENDS_A_CODE.match(text, start.start())
        if not is_in_code and (quantity := _quantity(text, start.start())):
            yield quantity
            position = quantity.span.end
        else:
            position = start.start() + 1
            while text[position - 1].isdigit() and text[position : position + 1].isdigit():
                position += 1


def _if_amount(vague: re.Match[str]) -> str:
    """Blanks out a vague number that is no amount, and a 数 that ends a word, as in 人数十名."""
    if not vague["amount"]:
        return "\0" * len(vague[0])
    before = "".join(fold(vague.string[max(vague.start() - 4, 0) : vague.start()]).split())
    words = analyse(before + vague.string[vague.start() : vague.end() + 4])
    ends = set(accumulate(len(word.surface) for word in words))
    ends_a_word = vague[0][0] == "数" and len(before) not in ends and len(before) + 1 in ends
    # MeCab wrongly finds 人数 in 外国人数百人.
    if before and ends_a_word and not before.endswith("国人"):
        return "\0" + vague[0][1:]
    return vague[0]


def _if_numeral(run: re.Match[str]) -> str:
    """Blanks out kanji numerals that are part of a word or an idiom: 九州, 一緒, 二度と."""
    text, (start, end), blank = run.string, run.span(), "\0" * len(run[0])
    if run["score_or_record"]:
        return run[0]
    if _IN_A_QUANTITY.search(text, max(start - 4, 0), start) and _COUNTED.match(text, end):
        return run[0]
    if text.endswith("分の", 0, start) or _SURELY_TIME.match(text, end):
        return run[0]
    if _NO_MINUTES.match(text, start) or _SECOND_OF_A_FEW.fullmatch(text, start, end):
        return run[0]
    counter = _COUNTED.match(text, end)
    is_large = len(run[0]) > 1 and any(MULTIPLIERS.get(kanji, 0) >= 100 for kanji in run[0])
    is_rough = re.fullmatch(f"[{KANJI_DIGITS}]{{2}}", run[0][:2]) and len(run[0]) < 4  # 二三日
    if not (counter or is_large) or is_rough and "〇" not in run[0]:
        return blank
    idiom = _IDIOM.match(text, start)
    if idiom and idiom[0] == "一":  # One of anything is "a", unless it is a measure.
        unit = UNITS.get(counter[0], NO_UNIT) if counter else NO_UNIT
        idiom = None if len(run[0]) > 1 or unit.is_definite or text[end] in "月割" else idiom
    if idiom and idiom.end() >= end:
        return blank
    return run[0] if _is_numeral(text, start, end) else blank


def _is_numeral(text: str, start: int, end: int) -> bool:
    """Whether MeCab finds a word there that is a numeral, or a numeral with its counter."""
    before = "".join(fold(text[max(start - 4, 0) : start]).split())
    offset = 0
    for word in analyse(before + text[start : end + 4]):
        if offset == len(before):
            rest = word.surface.lstrip(KANJI_NUMERALS)
            return "数詞" in word.tag or not word.is_proper and bool(_COUNTED.fullmatch(rest))
        offset += len(word.surface)
    return False


def _quantity(text: str, start: int) -> Quantity | None:
    if record := read_record(text, start):
        return record
    if not (first := _value(text, start)):
        return None
    quantity = Quantity(Span(start, first[1]), (first[0],))
    while len(quantity.values) < _MOST_VALUES and (longer := _extended(text, quantity)):
        quantity = longer
    if len(quantity.values) == 1:  # It is in no range or list, so it must borrow no unit.
        value, end = _read(text, start) or first
        quantity = Quantity(Span(start, end), (value,))
    quantity = _as_rate(text, quantity) or with_unit_before(text, quantity) or quantity
    if change := _CHANGE.match(text, quantity.span.end):
        quantity = quantity._replace(change="to" if change["to"] else "by")
    if with_qualifier := qualified(text, quantity):
        return with_qualifier
    if len(quantity.values) == 1 and (mark := _OPEN_END.match(text, quantity.span.end)):
        return quantity._replace(span=Span(start, mark.end()), says_from=True)
    return quantity


def _as_rate(text: str, quantity: Quantity) -> Quantity | None:
    """A price for one of something: 1泊1名12,000円, 1時間あたり500円."""
    values, (start, end) = quantity.values, quantity.span
    while len(values) <= _MOST_IN_A_RATE and all(map(_is_one_unit, values)):
        gap = _PER.match(text, end)
        if not (gap and (read := read_amount(text, gap.end()))) or _DASH_AFTER.match(text, read[1]):
            return None
        values, end = (*values, read[0]), read[1]
        if read[0].unit.kind == "price":
            return Quantity(Span(start, end), values, Link.RATE)
    return None


def _is_one_unit(value: Value) -> bool:
    if not isinstance(value, Amount):
        return False
    is_weight = value.unit.base == "g" and value.value == _PRICED_WEIGHT
    return is_weight or value.english.startswith("1 ") and value.value == 1


def _value(text: str, position: int) -> tuple[Value, int] | None:
    """One value and its end. A bare number takes the unit that ends its range or list."""
    if (borrower := _BORROWS.match(text, position)) and not _is_date(text, position):
        whole = borrower[0] + _borrowed_ending(borrower) + (borrower["counter"] or "")
        if (read := _read(whole, 0)) and read[1] == len(whole):
            return read[0], borrower.end()
    return _read(text, position)


def _borrowed_ending(borrower: re.Match[str]) -> str:
    """What the first number of a range or list leaves out, such as the 0万 of 4、50万."""
    text = borrower.string
    if text.startswith("対", borrower.end()):  # 1対1万 is no range.
        return ""
    multiplier = _borrowed_multiplier(borrower["own"], borrower["last"])
    return f"0{multiplier}" if _ROUGH_TENS.match(text, borrower.start("own")) else multiplier


def _borrowed_multiplier(own: str, last: str) -> str:
    """The 千万 of 2〜3千万, and the 万 of 3千〜5千万. The first number must stay the smaller."""
    ending = last[len(last.rstrip("".join(MULTIPLIERS))) :]
    largest = ending.lstrip("十百千")
    if re.search("[万億兆]", own):
        return ""
    for multiplier in [largest] if own[-1] in MULTIPLIERS else [ending, largest]:
        if least_value(own + multiplier) <= least_value(last):
            return multiplier
    return ""


def _is_date(text: str, position: int) -> bool:
    return bool(re.match(r"[12][0-9]{3}-[0-9]{1,2}-", text[position : position + 8]))


def _read(text: str, position: int) -> tuple[Value, int] | None:
    moment, amount = read_moment(text, position), read_amount(text, position)
    is_share = amount and amount[0].value.denominator > 1 and "/" in amount[0].number
    # Of the two, the longer reading is right: 1/2カップ, 3月5日.
    return amount if amount and (not moment or amount[1] > moment[1] or is_share) else moment


def _extended(text: str, quantity: Quantity) -> Quantity | None:
    """The quantity with the value that follows it, if the two belong together."""
    previous, (start, end) = quantity.values[-1], quantity.span
    link = _LINK.match(text, end)
    position = link.end() if link else end
    if not _START.match(text, position) or not (read := _value(text, position)):
        return None
    value, its_end = _as_date(previous, read[0]), read[1]
    if not link:
        kind = Link.SUM if _are_one_measure(previous, value) else None
    elif link["range"]:
        is_ended = bool(_ENDS_A_RANGE.match(text, its_end))
        kind = Link.RANGE if _is_range(previous, value, link[0], is_ended) else None
    else:
        is_bare = text[end - 1] in f"0123456789{KANJI_NUMERALS}"
        has_label = bool(_LABEL_BEFORE.search(text, max(start - 2, 0), start))
        kind = _kind_of_list(previous, value, is_bare, has_label)
    is_continued = len(quantity.values) > 1
    if kind is None or is_continued and (kind is Link.RANGE or quantity.link is Link.RANGE):
        return None
    kind = Link.LIST if is_continued and kind is Link.CHOICE else kind
    says_from = bool(link and link["from"])
    return Quantity(Span(start, its_end), (*quantity.values, value), kind, says_from)


def _as_date(previous: Value, value: Value) -> Value:
    """After a date, 16日 is a day of the month, and 69年 is a year of the same century."""
    if not isinstance(previous, Moment):
        return value
    if isinstance(value, Moment):
        is_later = previous.day and value.day and not value.month and value.day > previous.day
        return value._replace(month=previous.month) if is_later else value
    if not value.number.isdigit():
        return value
    number, is_bare = int(value.value), value.unit == NO_UNIT
    if previous.day and (is_bare or value.counter == "日") and 1 <= number <= 31:
        month = previous.month if number > previous.day else None
        written = f"{month}/{number}" if month and previous.written_date else ""
        return Moment(month=month, day=number, written_date=written)
    if previous.year and not previous.month and value.counter == "年" and number < 100:
        start = previous.era_year or previous.year % 100
        if number > start:
            return Moment(previous.year - start + number, era_year=number)
    return value


def _are_one_measure(first: Value, second: Value) -> bool:
    """As in 1時間30分 and 3泊4日."""
    if not (isinstance(first, Amount) and isinstance(second, Amount)):
        return False
    is_stay = (first.counter, second.counter) == ("泊", "日")
    is_smaller = first.unit.base == second.unit.base != "" and first.unit.size > second.unit.size
    # In 1日8時間, the first is "a day".
    is_rate = first.value == 1 and first.counter in ("日", "週")
    return is_stay or is_smaller and not is_rate


def _is_range(first: Value, second: Value, link: str, is_ended: bool) -> bool:
    if isinstance(first, Moment) and isinstance(second, Moment):
        has_times = first.hour is not None and second.hour is not None
        return has_times or first.has_date and second.has_date
    if not (isinstance(first, Amount) and isinstance(second, Amount)):
        return False
    if first.unit != second.unit and not first.unit.base == second.unit.base != "":
        return False
    is_rising = first.value * first.unit.size < second.value * second.unit.size
    if link.startswith("から"):
        return is_ended or is_rising
    if link.startswith("以上"):
        return is_rising
    # 3対1 is a score or a ratio. 3-1 may be one too, and 100-0001 is a code.
    return link.strip(" 翌") in "~〜対" or is_rising and second.unit != NO_UNIT


def _kind_of_list(first: Value, second: Value, is_bare: bool, has_label: bool) -> Link | None:
    if isinstance(first, Moment) and isinstance(second, Moment):
        are_days = first.day and second.day and first.hour is second.hour is None
        return Link.LIST if is_bare or are_days else None
    if not (isinstance(first, Amount) and isinstance(second, Amount) and is_bare):
        return None
    if first.unit != second.unit or first.value >= second.value:
        return None
    is_rough = first.unit.kind != "label" and first.counter not in ("番", "階")
    if not first.counter:  # Of numbers that count nothing, only 2、3 is "a few".
        is_rough = is_rough and first.value == 2 and second.value == 3 and not has_label
    if not is_rough or second.value > 2 * first.value:
        return Link.LIST
    return Link.RANGE if first.value >= 10 else Link.CHOICE
