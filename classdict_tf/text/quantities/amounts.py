"""Reading one Japanese amount: its sign, number, fraction and unit."""

import re
import unicodedata
from fractions import Fraction

from classdict_tf.lexicon import read_lexicon
from classdict_tf.text.japanese import KANJI, KATAKANA
from classdict_tf.text.quantities.numerals import DIGITS, in_english
from classdict_tf.text.quantities.units import COUNTER, CURRENCY_SIGNS, NO_UNIT, UNITS, Unit
from classdict_tf.text.quantities.values import Amount

KANJI_DIGITS = "〇一二三四五六七八九"
MULTIPLIERS = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "億": 10**8, "兆": 10**12}
KANJI_NUMERALS = KANJI_DIGITS + "".join(MULTIPLIERS)
VULGAR_FRACTIONS = "½⅓⅔¼¾⅕⅛"
_MULTIPLIER = f"[{''.join(MULTIPLIERS)}]"
# 12、000 is one number. 101、102 and 100、200 are two.
_GROUPED = r"(?:[0-9]{1,2}、[0-9]{3}|[0-9]{3}、0[0-9]{2})(?:、[0-9]{3}){0,4}(?![0-9])"
_PRICE_OR_MEASURE = "|".join(ja for ja, u in UNITS.items() if u.kind in ("price", "measure"))
# 36・5度 has a decimal point, and 3・4月 and 週に2・3度 have none.
_DOTTED = (
    "(?!(?:(?<=[日週月年]に)|(?<=週))(?:1・2|2・3|3・4|4・5|5・6)度)[0-9]{1,9}・"
    f"(?:[0-9]{{1,4}}(?=[度倍秒万億兆㌔㍉]|キロ|ミリ|ポイント|{_PRICE_OR_MEASURE})"
    f"|(?<=[0-9]{{3}}・)[0-9]{{1,2}}(?![0-9]))"
)
_DIGITS = (
    f"(?>{_GROUPED}|{_DOTTED}|{DIGITS}|[{KANJI_DIGITS}]{{1,12}}(?:・[{KANJI_DIGITS}]{{1,3}})?)"
)
NUMBER = f"(?>(?:{_DIGITS}|(?=[十百千]))(?:{_MULTIPLIER}(?:{_DIGITS})?){{0,16}})"
VAGUE_NUMBER = f"(?:{NUMBER}(?<=[0十百千万億兆])数{_MULTIPLIER}{{0,2}}+|数{_MULTIPLIER}{{1,2}}+)"
HALF_PRICE = "半[額値]"
EVEN_ODDS = "五分五分|5分5分"
# Here 分 is a tenth, and no minute: 五分咲き, 腹八分, 九分九厘.
IN_TENTHS = (
    "[1-9一二三四五六七八九]分(?:[1-9一二三四五六七八九]厘|(?=咲|袖|丈(?!夫)|刈り|[づ搗]き|粥))"
    "|(?<=腹)[6-9六七八九]分目?|[六七八九]分(?:目|(?=[通ど][りお]))"
)
TIMES_TENTHS = "掛け(?![るれてたま合算声0-9ァ-ヶ])"  # 7掛け is 70%, and 7掛ける2 is a product.
# Beside these, 半額 is a part of any sum, and no price.
_HALF_A_SUM = re.compile("(?<=の)..|..(?:を|分|返|負担|補助|助成|支給|引|割引|オフ|OFF)")
_VAGUE_WORDS = {
    Fraction(row["value"]): row["vague"]
    for row in read_lexicon("english_numbers.tsv")
    if row["vague"]
}
_PART = re.compile(f"(?=.)([^{''.join(MULTIPLIERS)}]*)({_MULTIPLIER})?")
_AS_ASCII = str.maketrans(KANJI_DIGITS + "・", "0123456789.", ",、")
# Before these, 3/4 is no date.
_AFTER_A_SHARE = (
    "の(?:人(?![事気数])|量|大きさ|長さ|割合|確率|サイズ)|以上|以下|未満|程度|ほど|を占|に減"
)
_AMOUNT = re.compile(
    rf"""(?P<sign>マイナス|氷点下|零下|[-−+±]|[▲△](?={NUMBER}(?:{_PRICE_OR_MEASURE}|ポイント|[ぁ-ゖ、。]|$)))?
    (?P<currency>[{"".join(CURRENCY_SIGNS)}])?
    (?: (?P<denominator>{NUMBER})分の(?P<numerator>{NUMBER})(?!回|セット|コース)
      | (?<![0-9{KANJI_NUMERALS}][-~〜、・])(?<![0-9]から)
        (?P<one_in>{NUMBER})人に[1一]人(?=[がは]|の割合)
      | (?:(?P<whole>[0-9]{{1,3}})[と\ ]?)?(?P<vulgar>[{VULGAR_FRACTIONS}])
      | (?:(?P<mixed>[0-9]{{1,2}})[と\ ])?(?P<over>[1-9])/(?P<under>[2-9]|1[06])
        (?:(?=(?![日時分月年度]){COUNTER}|{_AFTER_A_SHARE})|(?<=[じ匙約]...)|(?<=[じ匙].....))
      | (?P<tenths>{NUMBER})割(?:(?P<hundredths>[1-9一二三四五六七八九])分(?:(?P<rest>[1-9])厘)?)?
      | (?P<rate>[1-9](?:\.?[0-9])?|[二三四五六七八九]){TIMES_TENTHS} | (?P<halved>{HALF_PRICE})
      | (?P<in_tenths>{IN_TENTHS}) | (?P<even>{EVEN_ODDS})
      | (?P<vague>{VAGUE_NUMBER}) | (?P<number>{NUMBER}))
    (?:\ ?(?P<counter>{COUNTER})
       (?: (?P<half>半(?![分額ばそ袖])) | (?<=円)(?P<sen>[0-9]{{1,2}})銭
         | (?<=(?<!緯)[34][0-9]度)(?P<tenth>[1-9])分(?![0-9])
         | (?:(?<=秒)|(?<=メートル))(?P<decimals>[0-9]{{2}})
           (?![0-9.,:/A-Za-z{KATAKANA}]|(?![台差])(?:[{KANJI}]|{COUNTER})) )?)?""",
    re.VERBOSE,
)
_SIGNS_IN_WORDS = {"{}%": "{} percent", "{}℃": "{} degrees"}  # A sign can follow only digits.
# Before these, つ and 個 may count years: 3つ上の兄, but not 3つ上の棚 or 3つ下さい.
_AGE_GAP = re.compile(
    "も?(?:年[上下]|若|(?:[上下]|違い|離れ[たて])"
    "(?:の?(?:[兄姉弟妹夫妻彼人子友]|[先後]輩|旦那)|で[すし]|だ|な[のん]|い[るま]|。|$))"
)
_SMALLEST_LABEL = 100  # With a counter that has both uses, 3便 is a count and 305便 is a flight.
_LONGEST_PLAIN_NUMBER = 9  # Digits. More, with no separator, are taken for a code.


def value_of(number: str) -> Fraction:
    """The value of a number such as 1,250, 二〇二四, 3万千 or 1億2千万."""
    total = group = Fraction(0)
    for digits, multiplier in _PART.findall(number):
        value, factor = Fraction(digits.translate(_AS_ASCII) or 0), MULTIPLIERS.get(multiplier, 1)
        if factor < MULTIPLIERS["万"]:
            group += (value if digits else 1) * factor
        else:
            total, group = total + (group + value) * factor, Fraction(0)
    return total + group


def least_value(number: str) -> Fraction:
    """The least that a number can be: 百 for 数百, 十万 for 十数万, and 百 for 百数十."""
    return value_of(re.sub("^数(?=[十百千])|(?<=.)数[十百千]?", "", number).replace("数", "一"))


def read_amount(text: str, position: int) -> tuple[Amount, int] | None:
    """The amount that starts at the position, and where it ends."""
    match = _AMOUNT.match(text, position)
    if not match or not (number := _number(match)):
        return None
    (value, english), counter, end = number, match["counter"] or "", match.end()
    unit, template = _unit(counter, value), ""
    if counter in ("つ", "個") and _AGE_GAP.match(text, end):
        unit = UNITS["歳"]
    if match["currency"]:
        unit, template, counter = CURRENCY_SIGNS[match["currency"]], match["currency"] + "{}", ""
    elif any(match.group("denominator", "one_in", "over")) and not counter:
        # English treats a share as it does a percentage.
        return Amount(value, english, NO_UNIT, "%", "{}"), end
    elif any(match.group("tenths", "rate", "halved", "in_tenths", "even")):
        unit, counter, end = UNITS["%"], "%", match.start("counter") if counter else end
        if match["halved"] and not _HALF_A_SUM.match(text, position):
            return Amount(value, "half price", unit, "円", "{}"), end
        if match["even"]:
            return Amount(value, "fifty-fifty", unit, "%", "{}"), end
    elif match["vague"] and unit.one in _SIGNS_IN_WORDS:
        template = _SIGNS_IN_WORDS[unit.one]
    elif counter[:1].isascii() and counter[1:] != "2" and counter.isalpha():
        template = ("{} " if match["vague"] else "{}") + counter
    decimals = match["sen"] or match["decimals"] or f"{match['tenth'] or 0}0"
    if hundredths := 50 if match["half"] else int(decimals):
        value += Fraction(hundredths, 100)  # As in 1時間半, 1円50銭, 9秒95 and 36度8分.
        english = in_english(value)
    if sign := match["sign"]:
        is_negative = sign not in "+±"
        value, english = (-value, f"-{english}") if is_negative else (value, sign + english)
    # A sign such as ㎡ is left out, because an engine that lacks it garbles the number beside it.
    is_word = counter == "%" or counter.isalpha() and counter[0] > "ℓ"
    is_marked = text.endswith("第", 0, position) or text.startswith("目", end)
    may_be_ordinal = is_marked or counter in ("日", "年") or unit.one == "{}"
    amount = Amount(value, english, unit, counter if is_word else "", template, may_be_ordinal)
    has_noun = bool(counter) or text.startswith("の", end)
    return _as_vague(amount, match["vague"], has_noun) if match["vague"] else amount, end


def _as_vague(amount: Amount, number: str, has_noun: bool) -> Amount:
    """数百 is "several hundred", and 二十数 is "20-odd"."""
    if number.startswith("数"):
        english = _VAGUE_WORDS.get(amount.value, f"several times {amount.number}")
        english = english if has_noun else english.removesuffix(" of")
        return amount._replace(number=english, may_be_ordinal=False, limit=10 * amount.value)
    limit = value_of(number.replace("数", "九"))
    return amount._replace(number=f"{amount.number}-odd", may_be_ordinal=False, limit=limit)


def _unit(counter: str, value: Fraction) -> Unit:
    unit = UNITS.get(counter, NO_UNIT)
    if unit.kind != "count or label":
        return unit
    return unit._replace(kind="label") if value >= _SMALLEST_LABEL else Unit("count")


def _number(match: re.Match[str]) -> tuple[Fraction, str] | None:
    """The value without its sign, and its English. None if it is a code, such as 007."""
    if denominator := match["denominator"] or match["one_in"]:
        over, under = value_of(match["numerator"] or "1"), value_of(denominator)
        return (over / under, f"{in_english(over)}/{in_english(under)}") if under else None
    if match["vulgar"] or match["over"]:
        fraction = match["vulgar"] or f"{match['over']}/{match['under']}"
        fraction = unicodedata.normalize("NFKC", fraction).replace("⁄", "/")
        whole = match["whole"] or match["mixed"] or ""
        return int(whole or 0) + Fraction(fraction), f"{whole} {fraction}".strip()
    if match["tenths"]:
        value = 10 * value_of(match["tenths"]) + value_of(match["hundredths"] or "0")
        value += Fraction(int(match["rest"] or 0), 10)
        return value, in_english(value)
    if any(match.group("rate", "halved", "in_tenths", "even")):
        value = value_of(match["rate"] or re.sub("[分厘目]", "", match["in_tenths"] or "50"))
        value *= 10 if value < 10 else 1
        return value, in_english(value)
    if vague := match["vague"]:
        value = least_value(vague)
        return value, in_english(value)
    number = match["number"]
    is_long = number.isascii() and number.isdigit() and len(number) > _LONGEST_PLAIN_NUMBER
    if re.match("[0〇][0-9〇一二三四五六七八九]", number) or is_long and not match["counter"]:
        return None
    value = value_of(number)
    return value, number if number.isascii() else in_english(value)
