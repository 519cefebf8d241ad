"""An engine that echoes its input, and a dictionary of model-written names to try on it."""

from classdict_tf.dictionary.entries import Entry
from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.formats.records import read_classes
from classdict_tf.settings import Translating
from classdict_tf.translation.engine import Translation
from classdict_tf.translation.strategy import strategy_for
from classdict_tf.translation.translator import Translator

PEOPLE = {
    "鷹宮": "Takamiya",
    "森": "Mori",
    "高梨": "Takanashi",
    "九十九": "Tsukumo",
    "五十嵐": "Igarashi",
    "ガルシア": "Garcia",
}
WOMEN = {
    "リリス": "Lilith",
    "玲奈": "Rena",
    "楓": "Kaede",
    "こなた": "Konata",
    "七海": "Nanami",
    "かなで": "Kanade",
    "美咲": "Misaki",
    "オリビア": "Olivia",
    "ヴィクトリカ": "Victorica",
    "エミリー": "Emily",
    "白銀 雪乃": "Yukino Shirogane",
    "黒川花音": "Kanon Kurokawa",
}
ENTRIES = [
    *(Entry(ja, en, "japanese_last_name") for ja, en in PEOPLE.items()),
    *(Entry(ja, en, "japanese_first_name", "female") for ja, en in WOMEN.items()),
    Entry("蓮", "Ren", "japanese_first_name", "male"),
    Entry("ジャン・ピエロ", "Jean Pierrot", "foreign_first_name"),
    Entry("霧ヶ浜", "Kirigahama", "landmark"),
    Entry("里山十帖", "Satoyama Jujo", "accommodation"),
    Entry("五条", "Gojo", "landmark"),
    Entry("Zeta", "Zeta Inc.", "organization"),
    Entry("Opal", "Opal", "organization"),
    Entry("AKB48", "AKB48", "organization"),
    Entry("スイカ", "Suica", "other"),
]
DICTIONARY = Dictionary(ENTRIES)


class Echo:
    """Shows what it was sent: a stand-in as its English, and all else as it is."""

    def __init__(self):
        self.sent = []

    def translate(self, sources):
        self.sent += [source.text for source in sources]
        return [Translation(self.echo(source.text, source.marks)) for source in sources]

    def echo(self, text, marks):
        for span, english, _ in reversed(marks):
            text = f"{text[: span.start]} {english or span.of(text)} {text[span.end :]}"
        return " ".join(text.split())


def echo(line, **settings):
    engine = Echo()
    strategy = strategy_for(engine, Translating(**settings))
    return next(Translator(engine, read_classes(), DICTIONARY, strategy).translate([line])).text
