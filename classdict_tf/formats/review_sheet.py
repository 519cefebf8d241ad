"""Writing the Excel workbook in which colleagues review a dictionary."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.comments import Comment
from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from classdict_tf.formats.records import MEANING_MARK
from classdict_tf.formats.review_columns import HEADERS, READ_ONLY, as_shown
from classdict_tf.lexicon import read_lexicon
from classdict_tf.lexicon.word_classes import WordClass
from classdict_tf.runtime.files import replacing

# In characters.
_WIDTHS = {"ja": 22, "en": 24, "class": 54, "locked": 11, "enabled": 11, "note": 22}
_SENTENCE_WIDTH = 38
_LINE_HEIGHT = 16  # In points. It fits the 11-point font.
_MOST_LINES = 8  # A row is no taller than this, however long its example is.
_SPARE_ROWS = 1000  # The drop-down lists reach this far below the table, for new names.
_GUIDE = "Guide"
_INSTRUCTIONS = (
    "How to review / 確認のしかた",
    "The names that need you most come first. Stop whenever you like, and save the file as xlsx.",
    "確認が必要な名前ほど上にあります。途中でやめても構いません。xlsx 形式のまま保存してください。",
    "Japanese, English: correct any mistake. Add new names at the bottom.",
    "Japanese・English：誤りがあれば直してください。新しい名前は一番下に追加できます。",
    "Class: what kind of thing the name is. If it is wrong, choose another from the list.",
    "Class：名前の種類です。違っていればリストから選び直してください。",
    "Checked: choose yes if the row is right as it stands.",
    "Checked：そのままで正しければ yes を選んでください。",
    "Enabled: choose no to stop using a name. Deleting its row does nothing.",
    "Enabled：使わない名前は no にしてください。行を削除しても辞書からは消えません。",
    "pending marks English that is only a suggestion. Choose yes to accept it, or correct it.",
    "pending は英語が仮の案であることを示します。yes を選ぶか、英語を直すと採用されます。",
    "The grey columns only show the name in use. Changes to them are ignored.",
    "灰色の列は使用例です。書き換えても反映されません。",
    "XX in an example hides a number, a code or an address.",
    "使用例の XX は、数字・コード・住所などを伏せたものです。",
    "",
    "Classes / 種類",
)


def write_sheet(
    path: Path, rows: Sequence[Mapping[str, str]], classes: Sequence[WordClass], key: str
) -> None:
    """Each row has the columns in HEADERS, the hidden column `key`, and optionally `remark`."""
    book = openpyxl.Workbook(write_only=True)
    for style in _styles():
        book.add_named_style(style)
    labels = _class_labels(classes)
    sheet = _new_sheet(book, "Names")
    _lay_out(sheet, len(rows), len(labels))
    sheet.append([_cell(sheet, header, "heading") for header in (*HEADERS.values(), key)])
    for number, row in enumerate(rows, 2):
        cells = {**row, "class": labels.get(row["class"], row["class"])}
        styles = {column: "shown" if column in READ_ONLY else "typed" for column in (*HEADERS, key)}
        line = [_cell(sheet, cells.get(column, ""), style) for column, style in styles.items()]
        if row.get("remark"):
            remark = f"Another reviewer disagreed / 別の意見があります: {row['remark']}"
            line[0].comment = Comment(as_shown(remark), "classdict", height=100, width=320)
        if (lines := max(_wrapped_lines(column, cells.get(column, "")) for column in HEADERS)) > 1:
            sheet.row_dimensions[number].height = min(lines, _MOST_LINES) * _LINE_HEIGHT
        sheet.append(line)

    guide = _new_sheet(book, _GUIDE)
    guide.column_dimensions["A"].width = 100
    for number, text in enumerate([*_INSTRUCTIONS, *labels.values()], 1):
        guide.append(
            [_cell(guide, text, "heading" if number in (1, len(_INSTRUCTIONS)) else "typed")]
        )
    with replacing(path) as fresh:
        book.save(fresh)


def _wrapped_lines(column: str, text: str) -> int:
    """How many lines a cell wraps to. LibreOffice does not adjust row heights by itself."""
    width = (len(text) + len(text.encode())) // 2  # A Japanese character is two columns wide.
    return 1 + width // (_WIDTHS.get(column, _SENTENCE_WIDTH) + 2)


def _new_sheet(book: Any, title: str) -> Any:
    """A sheet that prints one page wide."""
    sheet = book.create_sheet(title)
    sheet.sheet_properties.pageSetUpPr.fitToPage = True
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    return sheet


def _class_labels(classes: Sequence[WordClass]) -> dict[str, str]:
    """Each class's name with an explanation. A user's own class is explained by its stand-ins."""
    meanings = {r["class"]: f"{r['en']} / {r['ja']}" for r in read_lexicon("class_meanings.tsv")}
    labels = {}
    for word_class in classes:
        like = ", ".join(f"{s.en} / {s.ja}" for s in word_class.stand_ins[:2])
        meaning = meanings.get(word_class.name, f"like {like}")
        labels[word_class.name] = f"{word_class.name}{MEANING_MARK}{meaning}"
    return labels


def _styles() -> list[NamedStyle]:
    """The cell styles. All use the Text format, so that 007 and March 1 stay as they are typed."""
    common = {
        "number_format": "@",
        "alignment": Alignment(vertical="center", wrap_text=True),
        "border": Border(bottom=Side("thin", color="D9D9D9")),
    }
    fill = {"fill_type": "solid"}
    return [
        NamedStyle("typed", Font("Calibri", 11), **common),
        NamedStyle("shown", Font("Calibri", 11), PatternFill(fgColor="F2F2F2", **fill), **common),
        NamedStyle(
            "heading",
            Font("Calibri", 11, bold=True, color="FFFFFF"),
            PatternFill(fgColor="1F3864", **fill),
            **common,
        ),
    ]


def _lay_out(sheet: Any, rows: int, classes: int) -> None:
    letters = {column: get_column_letter(n) for n, column in enumerate([*HEADERS, "key"], 1)}
    for column, letter in letters.items():
        dimension = sheet.column_dimensions[letter]
        dimension.width, dimension.number_format = _WIDTHS.get(column, _SENTENCE_WIDTH), "@"
    sheet.column_dimensions[letters["key"]].hidden = True
    sheet.freeze_panes = "B2"
    # The filter includes the hidden keys, so that sorting moves them with their rows.
    sheet.auto_filter.ref = f"A1:{letters['key']}{rows + 1}"
    first = len(_INSTRUCTIONS) + 1
    for column, choices in {
        "class": f"{_GUIDE}!$A${first}:$A${first + classes - 1}",
        "locked": '"yes"',
        "enabled": '"yes,no"',
    }.items():
        rule = DataValidation("list", formula1=choices, allow_blank=True, showErrorMessage=True)
        rule.error = "Please choose from the list. / リストから選んでください。"
        rule.add(f"{letters[column]}2:{letters[column]}{rows + 1 + _SPARE_ROWS}")
        sheet.data_validations.append(rule)


def _cell(sheet: Any, text: str, style: str) -> Any:
    cell = WriteOnlyCell(sheet, as_shown(text) or None)
    if text:
        cell.data_type = "s"  # So that it is never read as a formula or an error value.
    cell.style = style
    return cell
