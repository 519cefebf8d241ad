"""How often the checker of numbers and codes rejects a good translation.

    false_alarms.py --source=JA --translation=EN [--show]

Of the lines that hold a quantity, it counts those with a fault. Some are real, so read them.
"""

from pathlib import Path

from absl import app, flags

from classdict_tf.text.faults import find_faults
from classdict_tf.text.opaque.finding import find_pieces

SOURCE = flags.DEFINE_string("source", None, "Japanese lines.", required=True)
TRANSLATION = flags.DEFINE_multi_string("translation", None, "Their English.", required=True)
SHOW = flags.DEFINE_bool("show", False, "Print the lines that are rejected.")


def main(_):
    sources = Path(SOURCE.value).read_text(encoding="utf-8").splitlines()
    has_quantity = [any(piece.quantity for piece in find_pieces(line)) for line in sources]
    for path in TRANSLATION.value:
        rejected = {True: 0, False: 0}
        translations = Path(path).read_text(encoding="utf-8").splitlines()
        for source, english, has_one in zip(sources, translations, has_quantity, strict=True):
            if faults := find_faults(source, english):
                rejected[has_one] += 1
                if SHOW.value:
                    print("; ".join(map(str, faults)), source, english, sep="\t")
        count = sum(has_quantity)
        print(
            f"{path}: {rejected[True]} of {count} lines with a quantity, "
            f"{rejected[True] / count:.1%}; {rejected[False]} of {len(sources) - count} others"
        )


if __name__ == "__main__":
    app.run(main)
