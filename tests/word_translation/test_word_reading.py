"""The memory, the dictionary, labelled sentences, and finding a headword."""

import random

import pytest

from classdict_tf.errors import ClassdictError, InputError
from classdict_tf.text.spans import Span
from classdict_tf.word_translation.base_forms import base_form
from classdict_tf.word_translation.english_headwords import with_english_headwords
from classdict_tf.word_translation.examples import read_items, read_labelled
from classdict_tf.word_translation.lexicon import Lexicon, read_lexicon
from classdict_tf.word_translation.memory import Sense, read_memory, write_memory
from classdict_tf.word_translation.morphemes import find, spell

FIGURE_1 = """<entry id="1" headword="遠慮">
  <sense id="1-1">
    <jexpression> 母に遠慮する </jexpression>
    <expression>to feel constrained for one's
      mother</expression>
  </sense>
  <sense id="1-2">
    <jexpression> 母への遠慮 </jexpression>
    <expression>constraint toward one's
      mother</expression>
    <transmemo>UC</transmemo>
  </sense>
  <sense id="1-3">
    <jexpression> 献金を遠慮してもらう
    </jexpression>
    <expression>to request to refrain from
      donation</expression>
  </sense>
  .....
</entry>
"""
SENSES = [
    Sense("1-1", "母に遠慮する", "to feel constrained for one's mother"),
    Sense("1-2", "母への遠慮", "constraint toward one's mother", transmemo="UC"),
    Sense("1-3", "献金を遠慮してもらう", "to request to refrain from donation"),
]
EDICT = """　？？？ /EDICT/Created: 2021/
出る [でる] /(v1,vi) (1) to leave/to go out/(v1,vi) (2) to answer (phone, door (front), etc.)/(P)/
掛ける;懸ける(oK) [かける] /(v1,vt) (uk) to hang/{sports} to be hung on a hook/EntL1207610X/
テレビ /(n) television/TV/
"""


@pytest.mark.parametrize(
    "content",
    [
        FIGURE_1,
        FIGURE_1.replace("<expression", "<eexpression").replace("/expression", "/eexpression"),
        f'<?xml version="1.0"?>\n<!DOCTYPE tm SYSTEM "tm.dtd">\n<tm>{FIGURE_1}</tm>',
        f'<?xml version="1.0" encoding="EUC-JP"?>\n{FIGURE_1}'.encode("euc_jp"),
        FIGURE_1.replace("\n", "\r\n").encode("utf-16"),
    ],
)
def test_figure_1_in_its_forms(write, content):
    assert read_memory(write("memory.xml", content)) == {"遠慮": SENSES}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (FIGURE_1.replace("UC</transmemo>", "UC</memo>"), ":11: is broken XML: mismatched tag"),
        (FIGURE_1.replace("UC", "&secret;"), ":11: is broken XML: undefined entity"),
        (f'<!DOCTYPE m [<!ENTITY a "b">]>\n{FIGURE_1}', ":1: .*entities are never expanded"),
        (FIGURE_1.replace(' headword="遠慮"', ""), "entry 1 has no headword"),
        (FIGURE_1.replace("母への遠慮", ""), "sense 1-2 has no text in <jexpression>"),
        (FIGURE_1.replace("transmemo", "expression"), "sense 1-2 has two <expression>"),
        (FIGURE_1.replace("1-2", "1-1"), "two senses of 遠慮 have the same id"),
        (FIGURE_1 + "<sense/>", "has a <sense> outside any <entry>"),
        (f'<entry headword="母">{FIGURE_1}</entry>', "has an <entry> inside another"),
        ("ja\ten\n", "is not a translation memory"),
    ],
)
def test_a_broken_memory_says_where(write, content, message):
    with pytest.raises(InputError, match=message):
        read_memory(write("memory.xml", content))


def test_a_written_memory_reads_back(tmp_path):
    generator = random.Random(1)

    def text():
        return "".join(generator.choices("ab<>&\"';]出る語", k=generator.randint(1, 9)))

    memory = {text(): [Sense(f"{i}{text()}", text(), text(), text())] for i in range(50)}
    write_memory(tmp_path / "memory.xml", memory)
    assert read_memory(tmp_path / "memory.xml") == memory


@pytest.mark.parametrize("known", [[], ["reserve", "constraint", "refraining"]])
def test_english_headwords_are_those_that_the_paper_marks(known):
    senses = with_english_headwords("遠慮", SENSES, [[], known], Lexicon())
    assert [sense.english for sense in senses] == ["feel constrained", "constraint", "refrain"]


def test_english_headwords_are_base_forms_and_a_marked_one_stays():
    senses = [
        Sense("1", "家を出た", "He left home."),
        Sense("2", "外に出る", "to go out"),
        Sense("3", "電話に出る", "to answer the phone", "pick up"),
    ]
    found = with_english_headwords("出る", senses, [], Lexicon())
    assert [sense.english for sense in found] == ["leave", "go out", "pick up"]


def test_base_forms():
    pairs = """left leave, stopped stop, hoping hope, carries carry, watches watch, opened open,
        related relate, handling handle, called call, visited visit, guests guest, class class,
        thing thing, women woman, admitted admit, recognized recognize, appeared appear,
        received receive, happening happen, permitting permit, required require, needs need,
        older old, wasted waste, welcomed welcome, knives knife, this this, news news"""
    wanted = dict(pair.split() for pair in pairs.split(","))
    assert {word: base_form(word) for word in wanted} == wanted


@pytest.mark.parametrize("encoding", ["euc_jp", "utf-8", "utf-16"])
def test_edict(write, encoding):
    lexicon = read_lexicon(write("edict", EDICT.encode(encoding)))
    assert set(lexicon.entries) == {"出る", "掛ける", "懸ける", "かける", "テレビ"}
    assert lexicon.translations("出る") == ["leave", "go out", "answer"]
    assert lexicon.glosses("懸ける") == ["to hang", "to be hung on a hook"]


def test_edict_skips_a_broken_line_and_padding(write, messages):
    lexicon = read_lexicon(write("edict", EDICT + "客 guest\n本 /book/\0\n"), "utf-8")
    assert lexicon.glosses("本") == ["book"]
    assert "line 5 is not WORD [READING] /gloss/" in messages.text


def test_an_invisible_word_is_no_entry(write):
    assert list(read_lexicon(write("edict", "\u200b /none/\n本 /book/\n")).entries) == ["本"]


def test_a_lexicon_may_be_a_table(write):
    lexicon = read_lexicon(write("terms.csv", "ja,en\n出る,to leave; answer\n出る,attend\n"))
    assert lexicon.translations("出る") == ["leave", "answer", "attend"]


@pytest.mark.parametrize(
    ("headword", "sentence", "span", "word"),
    [
        ("出る", "電話にでなかった。", None, "で"),
        ("かける", "絵を掛けた。", None, "掛け"),
        ("勉強する", "毎日勉強した。", None, "勉強し"),
        ("取る", "席が取れた。", None, "取れ"),
        ("話す", "英語が話せない。", None, "話せ"),
        ("人", "人間は人だ。", None, "人"),
        ("出る", "ｶﾞｽが 出て、家を出る", Span(10, 12), "出る"),
        ("客", "乗客がいる。", Span(1, 2), "客"),
    ],
)
def test_a_word_is_found_by_lemma_or_offsets(headword, sentence, span, word):
    words, start, end = find(headword, sentence, span)
    assert spell(words[start:end]) == word
    assert start > 0


@pytest.mark.parametrize(
    ("sentence", "span", "message"),
    [
        ("猫がいる。", None, "客 is not a word of"),
        ("乗客がいる。", None, "only part of a word there, so give its offsets"),
        ("客がいる。", Span(3, 9), "has 5 characters"),
        ("客がいる。", Span(1, 2), "hold 'が', not 客"),
    ],
)
def test_a_missing_word_is_explained(sentence, span, message):
    with pytest.raises(ClassdictError, match=message):
        find("客", sentence, span)


@pytest.mark.parametrize(
    ("headword", "sentence"), [("入る", "砂糖を入れた"), ("続く", "話を続ける")]
)
def test_a_transitive_partner_is_no_potential_form(headword, sentence):
    with pytest.raises(ClassdictError, match="is not a word of"):
        find(headword, sentence)


def test_any_offsets_give_the_marked_characters():
    generator = random.Random(2)
    for _ in range(300):
        sentence = "".join(generator.choices("電話に出る家をた。 a", k=generator.randint(1, 12)))
        start = generator.randrange(len(sentence))
        span = Span(start, generator.randint(start + 1, len(sentence)))
        if marked := span.of(sentence).replace(" ", ""):
            words, first, last = find(marked, sentence, span)
            assert spell(words[first:last]) == marked
            assert spell(words[:first]) == sentence[:start].replace(" ", "")


def test_labelled_sentences(write, messages):
    path = write("a.tsv", "headword\tja\ttranslation\n出る\t家を出た\tleave | exit\n出る\t猫\tgo\n")
    assert [item.answers for item in read_items(path)] == [["leave", "exit"], ["go"]]
    assert [example.english for example in read_labelled(path)["出る"]] == ["leave"]
    assert "line 3 cannot be used: 出る is not a word of '猫'" in messages.text
    path = write("b.tsv", "headword\tja\tstart\tend\ttranslation\n出る\t家を出た\t2\tx\tleave\n")
    with pytest.raises(InputError, match=":2: start and end must be whole numbers"):
        read_labelled(path)
