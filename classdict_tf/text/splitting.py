"""Where the sentences of a Japanese line end."""

import re
from collections.abc import Iterator, Sequence

from classdict_tf.text.japanese import JAPANESE
from classdict_tf.text.opaque.pieces import NESTED
from classdict_tf.text.spans import Span

# Characters. Marian's models take 512 tokens, and most others degrade long before that.
LONGEST_SENTENCE = 400
_PAIRS = dict(zip("「『（(〈《［[“", "」』）)〉》］]”", strict=True))
_BRACKET = re.compile(f"[{re.escape(''.join([*_PAIRS, *_PAIRS.values()]))}]")
# The end of a sentence, unless what follows shows that it was quoted inside a longer one.
_END = re.compile(
    rf"""(?:[。｡！？!?]|[.．](?<={JAPANESE.pattern}.)(?![.．\w](?a:(?<=\w)))
      |(?:[」』](?<=[。！？!?].)|[{NESTED}])(?=\s*[「『{NESTED}]))
    [。｡！？!?.．]{{0,40}}+\s{{0,40}}+(?![」』）)、,]|って|と(?:[、い言思聞尋答書]|の)|です|でした)""",
    re.VERBOSE,
)
# Where to cut a sentence that is too long: at its last stop, or else its last comma or space.
_PAUSE = re.compile(r"(?s).*[。！？!?]|.*[、，,\s]")


def bracketed(text: str) -> list[Span]:
    """The insides of the outermost brackets and quotations. An unpaired bracket is ignored."""
    opened: dict[str, list[int]] = {closer: [] for closer in _PAIRS.values()}
    spans: list[Span] = []
    for bracket in _BRACKET.finditer(text):
        if bracket[0] in _PAIRS:
            opened[_PAIRS[bracket[0]]].append(bracket.end())
        elif opened[bracket[0]]:
            start = opened[bracket[0]].pop()
            while spans and spans[-1].start >= start:
                spans.pop()
            if not spans or spans[-1].end < start:
                spans.append(Span(start, bracket.start()))
    return spans


def sentence_ends(text: str) -> list[int]:
    """The offsets before the text's end at which a sentence ends, even inside brackets."""
    return [end.end() for end in _END.finditer(text) if end.end() < len(text)]


def split_sentences(text: str, whole: Sequence[Span], breaks: Sequence[int] = ()) -> Iterator[Span]:
    """Cuts at `breaks`, and at sentence ends outside brackets. No span of `whole` is cut."""
    uncut = _inner_offsets(whole)
    quoted = {
        at
        for start, end in bracketed(text)
        if end - start <= LONGEST_SENTENCE
        for at in range(start, end + 1)
    }
    cuts = {*(at for at in sentence_ends(text) if at not in quoted), *breaks} - uncut
    start = 0
    for end in sorted(cuts - {0, len(text)}) + [len(text)]:
        while end - start > LONGEST_SENTENCE:
            pause = _PAUSE.match(text, start, start + LONGEST_SENTENCE)
            cut = pause.end() if pause else start + LONGEST_SENTENCE
            while cut in uncut:
                cut += 1
            if cut == end:
                break
            yield Span(start, cut)
            start = cut
        yield Span(start, end)
        start = end


def _inner_offsets(spans: Sequence[Span]) -> set[int]:
    return {at for start, end in spans for at in range(start + 1, end)}
