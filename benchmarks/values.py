"""Whether quantities, codes and lists survive translation, on generated lines.

    values.py --work_dir=WORK [--lines=5000] [--templates=held_out] [--show]

The generator knows what each line's English must hold, so it shares no code with classdict's own
checker. A line is wrong if it lacks one of its items, or has a number besides them. The templates
in values.tsv are model-written. Develop on those of `development` only.
"""

import calendar
import random
import re
from collections import Counter
from pathlib import Path

from absl import app, flags
from kanjize import number2kanji

from classdict_tf.api.translating import open_translator
from classdict_tf.dictionary.entries import Entry
from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.formats.tables import read_table

WORK_DIR = flags.DEFINE_string("work_dir", None, "After `classdict run`.", required=True)
LINES = flags.DEFINE_integer("lines", 5000, "How many to generate.")
SEED = flags.DEFINE_integer("seed", 1, "Of the generator.")
TEMPLATES = flags.DEFINE_enum("templates", "held_out", ["development", "held_out"], "Which set.")
SHOW = flags.DEFINE_bool("show", False, "Print the lines that are wrong or reported.")

PEOPLE = {"鷹宮": "Takamiya", "五十嵐": "Igarashi", "東海林": "Shoji", "栗花落": "Tsuyuri"}
PLACES = {"嵐山": "Arashiyama", "祇園": "Gion", "瑞穂台": "Mizuhodai", "霧ヶ浜": "Kirigahama"}
CITIES = {"横浜市": "Yokohama", "玉野市": "Tamano"}
WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()
WORDS += "thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split()
TENS = "- - twenty thirty forty fifty sixty seventy eighty ninety".split()
ANY_NUMBER = re.compile(
    rf"\d+|\b(?:{'|'.join(WORDS[2:] + TENS[2:])}|hundred|thousand|million)\b", re.IGNORECASE
)
WIDE = str.maketrans("0123456789,", "０１２３４５６７８９，")


def number(value):
    """A pattern for the ways in which English writes a whole number."""
    forms = [f"{value:,}", str(value)]
    if value >= 10**6:
        forms += [f"{value / 10**6:g} million", f"{value / 10**9:g} billion"]
    if value < 20:
        forms.append(WORDS[value])
    elif value < 100:
        forms.append(TENS[value // 10] + (f"[- ]{WORDS[value % 10]}" if value % 10 else ""))
    forms += {2: ["a couple of", "both"], 12: ["a dozen"]}.get(value, [])
    return rf"(?<![\w.,:/])(?:{'|'.join(forms)})(?![\w]|[.,:/]\d)"


class Items:
    """Each method gives an item's Japanese, and a pattern for its English."""

    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.pick, self.between = self.chance.choice, self.chance.randint

    def written(self, value):
        digits = f"{value:,}"
        forms = [digits, digits, str(value), digits.translate(WIDE), number2kanji(value)]
        if value >= 10**4:
            forms += [f"{value // 10**4}万{value % 10**4 or ''}"] * 2
        if 1000 < value < 10**5:
            forms.append(digits.replace(",", "、"))
        return self.pick(forms)

    def price(self):
        value = self.between(11, 999) * self.pick([10, 100, 1000, 10**4])
        ja, en = self.pick([("円", "yen")] * 3 + [("ドル", "dollars")])
        low = self.between(2, 8)
        return self.pick(
            [(f"{self.written(value)}{ja}", rf"(?<!-){number(value)} {en}")] * 4
            + [(f"{low}〜{low + 1}万円", f"{low}0,000 to {low + 1}0,000 yen")]
            + [(f"{low}、{low + 1}万円", f"{low}0,000 (?:to|or) {low + 1}0,000 yen")]
        )

    def balance(self):
        value = self.between(11, 999) * self.pick([100, 10**4])
        sign = self.pick(["▲", "△", "−", "-", "マイナス"])
        return f"{sign}{self.written(value)}円", f"-{number(value)} yen"

    def people(self):
        value = self.pick([self.between(3, 12), self.between(13, 480)])
        wrong_unit = "(?! (?:days|minutes|hours|yen|o'clock|nights))"
        return f"{self.written(value)}{self.pick('人名')}", number(value) + wrong_unit

    def length(self):
        ja, en = self.pick(
            [("分間", "minute"), ("時間", "hour"), ("日間", "day"), ("週間", "week")]
        )
        value = self.between(2, 28)
        return self.pick(
            [(f"{self.written(value)}{ja}", f"{number(value)}[ -](?:more |whole )?{en}")] * 4
            + [(f"{value}時間半", rf"{value}\.5 hours")]
        )

    def nights(self):
        value = self.between(2, 9)
        return f"{self.written(value)}泊", f"{number(value)}[ -]night"

    def share(self):
        tenths, percent = self.between(2, 9), self.between(11, 99)
        over, under = self.pick([(1, 3), (2, 3), (3, 4), (2, 5)])
        return self.pick(
            [
                (f"{self.written(tenths)}割", f"{tenths}0(?:%| percent)"),
                (f"{percent}{self.pick('%％')}", f"{percent}(?:%| percent)"),
                (f"{under}分の{over}", f"{over}/{under}"),
            ]
        )

    def measure(self):
        metres = "(?:m|meters|metres)"
        ja, en = self.pick([("㎡", "m²"), ("km", "km"), ("kg", "kg"), ("メートル", metres)])
        whole, part = self.between(2, 300), self.between(1, 9)
        point = self.pick(["", ".", "・"])
        if not point:
            return f"{whole}{ja}", rf"(?:(?<![\d.]){whole}|{number(whole)}) ?{en}(?![a-z])"
        return f"{whole}{point}{part}{ja}", rf"{whole}\.{part} ?{en}(?![a-z])"

    def date(self):
        month, day, era = self.between(1, 12), self.between(1, 28), self.between(2, 9)
        name, weekday = calendar.month_name[month], self.between(0, 6)
        mark, day_name = "月火水木金土日"[weekday], calendar.day_name[weekday]
        return self.pick(
            [
                (f"{month}/{day}", rf"(?<!\d){month}/{day}(?!\d)"),
                (f"{self.written(month)}月{self.written(day)}日", rf"{name} {day}(?!\d)"),
                (f"{month}月{day}日({mark})", rf"{day_name}, {name} {day}(?!\d)"),
                (f"{month}/{day}（{mark}）", rf"{day_name}, {month}/{day}(?!\d)"),
                (f"令和{era}年{month}月{day}日", f"{name} {day}, {2018 + era}"),
                (f"202{era}/{month:02}/{day:02}", f"202{era}/{month:02}/{day:02}"),
            ]
        )

    def time(self):
        hour, minute = self.between(6, 11), self.pick([5, 10, 15, 20, 45])
        ja, en = self.pick([("午前", "a"), ("朝", "a"), ("午後", "p"), ("夜", "p"), ("夜の", "p")])
        return self.pick(
            [
                (f"{ja}{hour}時{minute}分", rf"(?<!\d){hour}:{minute:02} {en}\.m"),
                (f"{ja}{self.written(hour)}時半", rf"(?<!\d){hour}:30 {en}\.m"),
                (f"{ja}{hour}時", rf"(?<!\d){hour}(?::00)? {en}\.m"),
                (f"{hour + 12}:{minute:02}", rf"{hour + 12}:{minute:02}(?! ?a\.m)"),
            ]
        )

    def dates(self):
        return self._range(self.date)

    def times(self):
        return self._range(self.time)

    def _range(self, item):
        (first, start), (second, end) = item(), item()
        link = self.pick(["から", "から", "〜"])
        return f"{first}{link}{second}", rf"{start}\.? to {end}"

    def months(self):
        first = self.between(1, 11)
        names = calendar.month_name[first : first + 2]
        return f"{first}、{first + 1}月", " and ".join(names)

    def code(self):
        digits = "".join(self.chance.choices("123456789", k=10))
        word = "".join(self.chance.choices("abcdefgh", k=5))
        code = self.pick(
            [
                f"{word[:2].upper()}-{digits[:5]}",
                f"0{digits[:2]}-{digits[2:6]}-{digits[6:]}",
                f"+81 {digits[:2]} {digits[2:6]} {digits[6:]}",
                f"https://{word}.example/a_{digits[:3]}?q=1&r={word}",
                f"{word}.{digits[0]}@example.com",
                f"{word}_{digits[:2]}.tar.gz",
                f"`{word} --n={digits[0]}`",
                f"<code>名前 = {digits[:2]}</code>",
                f"$x^{digits[0]} + y = {digits[1]}$",
            ]
        )
        return code, re.escape(code)

    def variable(self):
        word = "".join(self.chance.choices("abcdefgh", k=5))
        forms = ["{%s}", "${%s}", "{{ %s }}", "%%(%s)s", "$%s$", "[[%s]]", "<%%= %s %%>", "%%%s%%"]
        code = self.pick([*forms, '<x id="%s"></x>', '<ph name="%s"/>']) % word
        return code, re.escape(code)

    def tag(self):
        code = self.pick(["{w}", "<br/>", "<00:02:50.000>", r"{\an8}", "<:cat:1234>", "§a", "😊"])
        return code, re.escape(code)

    def names(self):
        chosen = self.chance.sample(sorted(PEOPLE), self.between(2, 4))
        english = [PEOPLE[name] for name in chosen]
        return "と".join(f"{name}さん" for name in chosen), "(?:, | and )".join(english)

    def route(self):
        chosen = self.chance.sample(sorted(PLACES), 3)
        return "→".join(chosen), " → ".join(PLACES[name] for name in chosen)

    def address(self):
        city, town = self.pick(sorted(CITIES)), self.pick(sorted(PLACES))
        a, b, c = (self.between(1, 19) for _ in range(3))
        street = self.pick([f"{a}丁目{b}番{c}号", f"{a}丁目{b}-{c}", f"{a}-{b}-{c}"])
        return f"{city}{town}{street}", f"{a}-{b}-{c} {PLACES[town]}, {CITIES[city]}"


def generate(templates, count, seed):
    """Yields lines of one or two templates, each with the patterns for its items."""
    items = Items(seed)
    for _ in range(count):
        patterns = []

        def fill(gap, patterns=patterns):
            japanese, english = getattr(items, gap[1])()
            patterns.append(english)
            return japanese

        chosen = items.chance.sample(templates, items.pick([1, 1, 1, 2]))
        yield re.sub(r"\{(\w+)\}", fill, "".join(chosen)), patterns


def is_right(english, patterns):
    for pattern in sorted(patterns, key=lambda pattern: " to " not in pattern):
        english, count = re.subn(pattern, " ", english, count=1, flags=re.IGNORECASE)
        if not count:
            return False
    return not ANY_NUMBER.search(english)


def main(_):
    rows = read_table(Path(__file__).with_suffix(".tsv"), ["set", "ja"])
    templates = [row.cells["ja"] for row in rows if row.cells["set"] == TEMPLATES.value]
    cases = list(generate(templates, LINES.value, SEED.value))
    entries = [Entry(ja, en, "japanese_last_name") for ja, en in PEOPLE.items()]
    entries += [Entry(ja, en, "landmark") for ja, en in (PLACES | CITIES).items()]
    counts = Counter()
    with open_translator(WORK_DIR.value, False) as translator:
        results = translator.translate((line for line, _ in cases), Dictionary(entries))
        for (line, patterns), result in zip(cases, results, strict=True):
            verdict = "right" if is_right(result.text, patterns) else "silently wrong"
            verdict = "reported" if result.problems or result.error else verdict
            counts[verdict] += 1
            counts["calls"] += result.calls
            if SHOW.value and verdict != "right":
                print(verdict, line, result.text, *result.problems, sep="\t")
    for verdict in ("right", "reported", "silently wrong"):
        print(f"{verdict}: {counts[verdict]} of {len(cases)}, {counts[verdict] / len(cases):.2%}")
    print(f"{counts['calls'] / len(cases):.2f} engine calls a line")


if __name__ == "__main__":
    app.run(main)
