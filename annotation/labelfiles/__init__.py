"""Reads label files as people save them, and writes them so that they read back the same.

`reading` is the entry point. `text_formats` and `workbook` turn a file into tables, `columns` finds
each table's `layout`, and `body` and `cells` parse the rest into `rows`. `summary` gives the
raters' agreement, and `writing` writes CSV and JSON Lines.
"""

from annotation.labelfiles.cells import clean_cell
from annotation.labelfiles.layout import NamedColumns
from annotation.labelfiles.reading import MAX_BYTES, parse_labels, read_label_file
from annotation.labelfiles.rows import Diagnostics, FileLabel, LabelFile, quoted
from annotation.labelfiles.summary import LabelFileSummary, RaterGroup, RaterPair, summarise_labels
from annotation.labelfiles.writing import guarded, write_csv, write_jsonl

__all__ = [
    "MAX_BYTES",
    "Diagnostics",
    "FileLabel",
    "LabelFile",
    "LabelFileSummary",
    "NamedColumns",
    "RaterGroup",
    "RaterPair",
    "clean_cell",
    "guarded",
    "parse_labels",
    "quoted",
    "read_label_file",
    "summarise_labels",
    "write_csv",
    "write_jsonl",
]
