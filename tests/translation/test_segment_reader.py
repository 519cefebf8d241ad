from classdict_tf.dictionary.entries import Entry
from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.translation import whole_segments
from classdict_tf.translation.finders import Finders

NAMES = {"東海林": "Shoji", "小鳥遊": "Takanashi", "河野": "Kono"}


def test_an_endless_document_forgets_the_names_that_it_met_longest_ago(monkeypatch):
    monkeypatch.setattr(whole_segments, "_REMEMBERED", 2)
    dictionary = Dictionary(Entry(ja, en, "japanese_last_name") for ja, en in NAMES.items())
    reader = whole_segments.SegmentReader(Finders(dictionary))
    for name in ("東海林", "小鳥遊", "東海林", "河野"):
        reader.read(f"{name}さんが来た。")
    assert reader.read("東海林さんと小鳥遊さんと河野さんが来た。").earlier == {"Shoji", "Kono"}
