"""Random edits, sorts, deletions, reviews, builds and runs, against a model of what people did."""

import itertools
import random

import pytest
from edit_steps import editing, reviewing, run_dictionary_stage, table

from classdict_tf.api.dictionaries import build_dictionary

CLASSES = ["shop", "country", "other", "building", "landmark"]
ON_SHEET = {"ja": "Japanese", "en": "English", "class": "Class", "note": "Note"}


class Office:
    """`wanted` has, for each row, its Japanese and each cell that a person has written."""

    def __init__(self, work, folder, seed, answer):
        self.work, self.folder, self.answer = work, folder, answer
        self.path, self.chance = work / "dictionary.tsv", random.Random(seed)
        self.numbers = itertools.count()
        self.wanted = [{"ja": row["ja"]} for row in table(self.path)]
        self.lists = {folder / f"list{n}.csv": {} for n in range(2)}
        self.reviews = []  # Each a path, its rows by Japanese, and the edits not yet given back.
        self.owners = {}  # Who may write a cell. Disagreements have tests of their own.

    def value(self, column):
        fresh = next(self.numbers)
        choices = {
            "ja": [f"名{fresh}", f"NHK{fresh}館"],
            "class": CLASSES,
            "form": ["male", "female", "plural"],
            "enabled": ["no", "無効", "yes"],
            "confidence": [f"0.{fresh:03}1"],
            "example": ["例文" + "あ" * fresh],  # A digit would be masked.
        }
        return self.chance.choice(choices.get(column, [f"Word {fresh}", f"00{fresh}"]))

    def pick(self, rows):
        row = self.chance.choice(self.wanted)
        return row, next(cells for cells in rows if cells["ja"] == row["ja"])

    def edit(self):
        columns = [*ON_SHEET, "form", "enabled", "example", "confidence", "mine"]
        with editing(self.path) as rows:
            row, cells = self.pick(rows)
            for column in self.chance.sample(columns, self.chance.randint(1, 3)):
                value = self.value(column)
                is_free = self.owners.setdefault((id(row), column), self.path) == self.path
                if is_free and value != cells.get(column):
                    row[column] = cells[column] = value

    def add(self):
        with editing(self.path) as rows:
            row = {"ja": self.value("ja"), "en": self.value("en")}
            template = self.chance.choice([{}, self.pick(rows)[1]])
            rows.insert(self.chance.randrange(len(rows)), template | row)
        self.wanted.append(row)

    def delete(self):
        with editing(self.path) as rows:
            row, cells = self.pick(rows)
            rows.remove(cells)
        self.wanted.remove(row)
        self.owners[id(row)] = row  # So that no other row gets its id.

    def sort(self):
        lines = self.path.read_bytes().splitlines(keepends=True)
        self.path.write_bytes(b"".join(sorted(lines, reverse=self.chance.random() < 0.3)))
        self.build()

    def changed_list(self):
        path, names = self.chance.choice(list(self.lists.items()))
        for ja in self.chance.sample(list(names), min(len(names), 2)):
            names[ja] = f"{self.value('en')},{self.chance.choice(['', *CLASSES])}"
        names[ja := self.value("ja")] = f"{self.value('en')},"
        self.wanted.append({"ja": ja})
        lines = ["ja,en,class", *map(",".join, names.items())]
        path.write_text("\n".join(lines), encoding="utf-8")
        return path

    def build(self):
        self.answer[0] = self.chance.choice(CLASSES)
        build_dictionary(self.work, self.changed_list(), reclassify=self.chance.random() < 0.5)
        self.check()

    def run(self):
        self.answer[0] = self.chance.choice(CLASSES)
        run_dictionary_stage(self.work, names=self.changed_list())
        self.check()

    def hand_out(self):
        path = self.folder / f"review{next(self.numbers)}.xlsx"
        build_dictionary(self.work, output=path)
        self.reviews.append((path, {row["ja"]: row for row in self.wanted}, []))
        self.check()

    def review(self):
        if not self.reviews:
            return
        path, handed, waiting = self.chance.choice(self.reviews)
        with reviewing(path) as rows:
            self.chance.shuffle(rows)
            row, column = handed[rows[0]["Japanese"]], self.chance.choice(list(ON_SHEET))
            if self.owners.setdefault((id(row), column), path) == path:
                value = self.value(column)
                if not rows[0][ON_SHEET[column]].startswith(value):
                    rows[0][ON_SHEET[column]] = value
                    handed[rows[0]["Japanese"]] = row
                    waiting.append((row, column, value))
        if self.chance.random() < 0.7:
            build_dictionary(self.work, path)
            for row, column, value in waiting:
                row[column] = value
            waiting.clear()
            self.check()

    def check(self):
        rows = table(self.path)
        assert sorted(row["ja"] for row in rows) == sorted(row["ja"] for row in self.wanted)
        found = {row["ja"]: row for row in rows}
        assert [{c: found[row["ja"]][c] for c in row} for row in self.wanted] == self.wanted


@pytest.mark.parametrize("seed", range(8))
def test_no_edit_is_lost(work, tmp_path, quick_classifier, monkeypatch, seed):
    monkeypatch.setattr("classdict_tf.api.reviewing._translations", lambda *_: {})
    office = Office(work, tmp_path, seed, quick_classifier)
    weights = {"edit": 6, "add": 1, "delete": 1, "sort": 1, "build": 2, "run": 1}
    weights |= {"hand_out": 1, "review": 4}
    office.build()
    for action in office.chance.choices(list(weights), weights.values(), k=80):
        getattr(office, action)()
    office.run()
