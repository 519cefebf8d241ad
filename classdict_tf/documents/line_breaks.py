"""Whether a Japanese sentence goes on past a line break."""

import re

from classdict_tf.formats.scripts import JAPANESE
from classdict_tf.text.japanese import analyse
from classdict_tf.text.languages import language_of

_CONTEXT = 12  # Characters on each side of the break that are analysed.
_SENTENCE_END = re.compile(r"[。｡．.！？!?♪…][」』）)\s]*$")
# A dash for another speaker, a speaker's name, or the mark of a list's item.
_NEW_ITEM = re.compile(r"[-‐–—－・•*※■□●○◆◇①-⑳（(【♪]|\d+[.．)）]|[^\s:：]{1,8}[:：](?!\d)")
_NEEDS_MORE = ("助詞-格助詞", "助詞-係助詞", "助詞-接続助詞", "連体詞", "接頭辞", "補助記号-読点")
_LAST_WORDS = ("助詞-終助詞", "感動詞")
_FINAL_FORM = re.compile("(?:[でま](?:す|した|しょう)|ません|ください|下さい|だろう|[)）])$")
_NEVER_FIRST = ("助詞", "助動詞", "補助記号-読点", "補助記号-句点", "補助記号-括弧閉")


def may_go_on(before: str, after: str) -> bool:
    """Whether nothing shows that the sentence ends. That is enough in wrapped text."""
    if "ZH" in (language_of(before), language_of(after)):  # As in subtitles in two languages.
        return False
    before, after = before.rstrip()[-_CONTEXT:], after.lstrip()[:_CONTEXT]
    if not (before and after) or _SENTENCE_END.search(before) or _NEW_ITEM.match(after):
        return False
    return bool(JAPANESE.search(before) and JAPANESE.search(after)) or _is_unfinished(before, after)


def goes_on(before: str, after: str) -> bool:
    """Whether the grammar shows that the sentence goes on. Headings and addresses do not."""
    return may_go_on(before, after) and _is_unfinished(before, after)


def goes_on_in_cue(before: str, after: str) -> bool:
    """Subtitles often have no stops, so a sentence goes on unless its last word ends it."""
    if not may_go_on(before, after):
        return False
    before = before.rstrip()[-_CONTEXT:].replace("\0", " ")
    has_last_word = any(word.tag.startswith(_LAST_WORDS) for word in analyse(before)[-1:])
    return not (has_last_word or _FINAL_FORM.search(before))


def _is_unfinished(before: str, after: str) -> bool:
    before, after = before.rstrip()[-_CONTEXT:], after.lstrip()[:_CONTEXT]
    ending, start = analyse(before.replace("\0", " ")), analyse(after.replace("\0", " "))
    if not (ending and start):
        return False
    return ending[-1].tag.startswith(_NEEDS_MORE) or start[0].tag.startswith(_NEVER_FIRST)
