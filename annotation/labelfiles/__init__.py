"""Files of labels: read as people save them, and written so that they read back the same."""

from annotation.labelfiles.layout import NamedColumns
from annotation.labelfiles.reading import MAX_BYTES, parse_labels, read_label_file
from annotation.labelfiles.rows import FileLabel, LabelFile
from annotation.labelfiles.writing import write_csv, write_jsonl

__all__ = [
    "MAX_BYTES",
    "FileLabel",
    "LabelFile",
    "NamedColumns",
    "parse_labels",
    "read_label_file",
    "write_csv",
    "write_jsonl",
]
