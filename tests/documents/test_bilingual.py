from xml.etree import ElementTree

import polib
import pytest
from adapting import AWKWARD, masked, texts, with_each, with_english

from classdict_tf.documents.file_types import read_document, read_pairs
from classdict_tf.errors import InputError

MARKS = 'state="needs-review-translation" state-qualifier="mt-suggestion"'
NEW = f"<target {MARKS}>E</target>"
PO = r"""# A title
msgid ""
msgstr ""
"Language: \n"
"Content-Type: text/plain; charset=EUC-JP\n"

#. A note
#: a.c:1
#, c-format
msgctxt "猫"
msgid "%sは\n"
"雨です。\n"
msgstr ""

msgid "犬"
msgstr "A dog\nbarks"

msgid "%d件"
msgid_plural "%d件"
msgstr[0] ""

#~ msgid "鳥"
#~ msgstr ""
"""


def version_1(unit, attributes="", language=' target-language="en"'):
    return (
        f'<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2"><file{language}>'
        f'<body><trans-unit id="a"{attributes}>{unit}</trans-unit></body></file></xliff>'
    )


def segments(*texts):
    return "".join(f'<mrk mtype="seg" mid="{n}">{text}</mrk>' for n, text in enumerate(texts))


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("", NEW),
        ("<target/>", NEW),
        ('<target state="new">猫</target>', NEW),
        ("<target> </target><note>猫</note>", f"{NEW}<note>猫</note>"),
        (
            "<alt-trans><target>a</target></alt-trans>",
            NEW + "<alt-trans><target>a</target></alt-trans>",
        ),
        ('<target state="new">Cat</target>', None),
        ('<target state="final">猫</target>', None),
        ('<target state="final"/>', None),
        ('<sdl:seg-defs xmlns:sdl="s"><sdl:seg locked="true"/></sdl:seg-defs>', None),
        ('<target xml:lang="ja">猫</target>', f'<target xml:lang="en" {MARKS}>E</target>'),
    ],
)
def test_xliff_1_fills_only_what_nobody_translated(write, target, expected):
    source = version_1(f"<source>猫</source>{target}")
    parsed = read_document(write("a.xlf", source))
    assert with_each(parsed, masked) == version_1(f"<source>猫</source>{expected or target}")
    assert parsed.render({}) == source


@pytest.mark.parametrize(
    "attributes", [' translate="no"', ' approved="yes"', ' mq:locked="locked"']
)
def test_a_locked_unit_stays(write, attributes):
    assert not texts(read_document(write("a.xlf", version_1("<source>猫</source>", attributes))))


def test_a_segmented_unit_keeps_the_segment_that_a_person_translated(write):
    source = f"<source>猫犬</source><seg-source>{segments('猫', '犬')}</seg-source>"
    parsed = read_document(
        write("a.xlf", version_1(f"{source}<target>{segments('Cat', '')}</target>"))
    )
    expected = version_1(f"{source}<target {MARKS}>{segments('Cat', 'Dog')}</target>")
    assert with_english(parsed, "Dog") == expected
    parsed = read_document(write("a.xlf", version_1(source, language="")))
    assert with_english(parsed, "Cat", "Dog") == expected


def test_xliff_2(write):
    source = """<xliff version="2.0" srcLang="ja"><file id="f"><unit id="u">
      <segment id="s">
        <source><ph id="1"/>は<pc id="2">猫</pc>と<sc id="3"/>犬<ec startRef="3"/>だ</source>
      </segment></unit>
      <group translate="no"><unit id="v"><segment><source>鳥</source></segment></unit></group>
    </file></xliff>"""
    parsed = read_document(write("a.xliff", source))
    assert [(p.id, p.text) for p in parsed.passages] == [
        ("u/s", "<x1/>は<g2>猫</g2>と<g4>犬</g4>だ")
    ]
    root = ElementTree.fromstring(with_english(parsed, f"<g4>a</g4><g2>{AWKWARD}</g2><x1/>"))
    assert root.get("trgLang") == "en"
    assert root.find(".//segment").attrib == {
        "id": "s",
        "state": "translated",
        "subState": "classdict:mt",
    }
    (target,) = root.iter("target")
    assert [child.tag for child in target] == ["sc", "ec", "pc", "ph"]
    assert target.findtext("pc") == AWKWARD


def test_po(write):
    parsed = read_document(write("a.po", PO.encode("euc-jp")))
    assert texts(parsed) == ["%sは雨です。", "%d件"]
    catalog = polib.pofile(with_english(parsed, "%s is rainy.", AWKWARD))
    rain, dog, count, bird = catalog
    assert (rain.msgid, rain.msgstr) == ("%sは\n雨です。\n", "%s is\nrainy.\n")
    assert (rain.msgctxt, rain.comment, rain.flags) == ("猫", "A note", ["fuzzy", "c-format"])
    assert rain.tcomment == "Machine-translated by classdict."
    assert (dog.msgstr, dog.flags, bird.msgstr) == ("A dog\nbarks", [], "")
    assert count.msgstr_plural == {0: AWKWARD, 1: AWKWARD}
    assert catalog.metadata["Language"] == "en"
    assert catalog.metadata["Content-Type"].endswith("UTF-8")
    assert not polib.pofile(parsed.render({})).fuzzy_entries()


def test_a_po_file_changes_only_in_its_new_targets(write):
    source = r"""msgid ""
msgstr "X-Z: 1\nLanguage: en\nContent-Type: text/plain; charset=utf-8\n"
"Plural-Forms: nplurals=1; plural=0;\n"

{}#: a.c:007
#: b.c
{}#| msgid "犬"
msgid "\033[1m猫"
msgid_plural "\033[1m猫"
msgstr[0] "{}"

msgid "鳥"
msgid_plural "鳥"
msgstr[0] ""
"A person's "
"bird\a"

#~| msgid "昔"
#~ msgid "今"
#~ msgstr "Now"
# The end
"""
    path = write("a.po", source.format("", "", ""))
    parsed, note = read_document(path), "# Machine-translated by classdict.\n"
    assert texts(parsed) == ["\033[1m猫"]
    assert with_each(parsed, masked) == source.format(note, "#, fuzzy\n", "\033[1mE")
    assert parsed.render({}) == read_pairs(path).render({}) == source.format("", "", "")


@pytest.mark.parametrize(("flag", "is_refused"), [("c-format", False), ("python-format", True)])
def test_arguments_are_not_numbered_for_a_program_that_would_fail(write, flag, is_refused):
    (passage,) = read_document(write("a.po", f'#, {flag}\nmsgid "%sの%s"\nmsgstr ""')).passages
    assert not passage.error("%1$s's %2$s")
    assert bool(passage.error("%2$s of %1$s")) is is_refused


@pytest.mark.parametrize(
    ("source", "segments", "english", "target"),
    [
        ("%@の%@", ["%1$@の%2$@"], ["%2$@ of %1$@"], "%2$@ of %1$@"),
        (
            "{n, plural, =0 {なし} other {<x/>件}}",
            ["なし", "<x1/>件"],
            ["None", "<x1/> items"],
            "{n, plural, =0 {None} other {<x/> items}}",
        ),
        (
            '<sm id="s" translate="no"/>猫<em startRef="s"/>へ',
            ["{x1}へ"],
            ["To {x1}"],
            'To <sm id="s" translate="no"/>猫<em startRef="s"/>',
        ),
    ],
)
def test_a_programs_syntax_in_xliff_stays(write, source, segments, english, target):
    source = f"<source>{source}</source>"
    parsed = read_document(write("a.xlf", version_1(source)))
    assert texts(parsed) == segments
    assert with_english(parsed, *english) == version_1(f"{source}<target {MARKS}>{target}</target>")


def test_a_chinese_source_is_left(write):
    source = version_1("<source>猫</source>", language=' source-language="zh-CN"')
    assert not texts(read_document(write("a.xlf", source)))


def test_a_po_string_may_hold_a_line_separator(write):
    parsed = read_document(write("a.po", 'msgid "猫\u2028犬"\nmsgstr ""\n'))
    (entry,) = polib.pofile(write("b.po", with_english(parsed, "Cat", "Dog")))
    assert (entry.msgid, entry.msgstr) == ("猫\u2028犬", "Cat\u2028Dog")


@pytest.mark.parametrize(
    ("name", "source", "cause"),
    [
        ("a.xlf", version_1("<source>猫</source>", language=' target-language="fr"'), '"fr"'),
        ("a.po", PO.replace("Language: ", "Language: fr"), '"fr"'),
        ("a.po", "猫です", "not valid PO"),
        ("a.xlf", "<html/>", "is not XLIFF"),
    ],
)
def test_refusals(write, name, source, cause):
    with pytest.raises(InputError, match=cause):
        read_document(write(name, source))


@pytest.mark.parametrize(
    ("name", "source", "target"),
    [
        (
            "a.xlf",
            version_1("<source>犬</source><target>A dog<x id='1'/>s</target>"),
            "A dog<x1/>s",
        ),
        ("a.po", PO, "A dog<x1/>barks"),
        (
            "a.tmx",
            "<tmx><body><tu><tuv xml:lang='EN-us'><seg>A dog<ph>b</ph>&apos;s</seg></tuv>"
            "<tuv lang='fr'><seg>chien</seg></tuv><tuv lang='ja'><seg>犬</seg></tuv>"
            "</tu></body></tmx>",
            "A dog<x1/>'s",
        ),
    ],
)
def test_pairs_are_read_and_mended(write, name, source, target):
    bilingual = read_pairs(write(name, source))
    (pair,) = bilingual.pairs
    assert (pair.source, pair.target) == ("犬", target)
    mended = bilingual.render({pair.id: target.replace("dog", "<Shiba> & co")})
    (again,) = read_pairs(write(name, mended)).pairs
    assert again.target == target.replace("dog", "<Shiba> & co")
    assert name == "a.po" or bilingual.render({}) == source
