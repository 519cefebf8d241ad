"""A first run with the user's own text and no list of names."""

from classdict_tf.api.running import run
from classdict_tf.formats.records import read_names


def test_none_of_the_samples_names_reach_a_users_dictionary(work, write, quick_classifier):
    for path in work.glob("dictionary.tsv*"):
        path.rename(path.with_name(f"old-{path.name}"))
    run(work, ["dictionary"], text=write("chat.ja", "渡辺様は嵐山に行きました。\n"))
    assert read_names(work / "dictionary.tsv", needs_english=False) == []
