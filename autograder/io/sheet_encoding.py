"""The encoding of a CSV file. General detectors misjudge a file that has only a few non-ASCII names."""

import codecs
import re

from autograder.i18n import _

# The mark of UTF-32-LE starts with that of UTF-16-LE.
BYTE_ORDER_MARKS = {codecs.BOM_UTF8: "utf-8-sig"} | dict.fromkeys((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32")
BYTE_ORDER_MARKS |= dict.fromkeys((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16")
# The byte ranges of each double-byte encoding's punctuation and frequent characters.
FREQUENT_CHARACTERS = {
    "gb18030": re.compile(rb"[\xa1\xa3\xb0-\xf7][\xa1-\xfe]"),
    "cp950": re.compile(rb"[\xa1\xa4-\xc6].", re.DOTALL),
}
MIN_PLAUSIBILITY = 0.5


def detect_sheet_encoding(data: bytes) -> str:
    """A codec that also writes the file's byte order mark. Raises ValueError rather than garble names."""
    for mark, encoding in BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return encoding
    if 0 < data.count(b"\n") <= data.count(b"\n\0") + data.count(b"\0\n") and len(data) % 2 == 0:
        return "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
    try:
        text = data.decode("utf-8")
    except UnicodeDecodeError:
        scores = {encoding: _compute_plausibility(data, encoding) for encoding in (*FREQUENT_CHARACTERS, "cp1252")}
        if max(scores.values()) < MIN_PLAUSIBILITY:
            raise ValueError(_("its encoding is not UTF-8, UTF-16, GBK, Big5 or Windows-1252")) from None
        return max(scores, key=scores.__getitem__)
    # The GBK bytes of some names, such as 郑伟, are valid UTF-8 for characters below U+0800.
    may_be_gbk = not text.isascii() and max(text) < "\u0800" and not re.search(r"[A-Za-z][^\0-\x7f]|\xa0", text)
    return "gb18030" if may_be_gbk and _compute_plausibility(data, "gb18030") == 1 else "utf-8"


def _compute_plausibility(data: bytes, encoding: str) -> float:
    """The share of non-ASCII characters that are usual for `encoding`."""
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        return 0.0
    usual_count = total_count = 0
    for run in re.finditer(r"[^\0-\x7f]+", text):
        neighbors = text[run.start() - 1 : run.start()] + text[run.end() : run.end() + 1]
        total_count += len(run[0])
        if encoding not in FREQUENT_CHARACTERS:
            is_accent = len(run[0]) <= 2 and run[0].isalpha() and re.search("[A-Za-z]", neighbors)
            usual_count += len(run[0]) if is_accent or run[0] in "\xa0‘’“”–—" else 0
        elif len(run[0]) > 1 or not re.search("[a-z]", neighbors):  # M黮ler is Müller
            usual_count += sum(bool(FREQUENT_CHARACTERS[encoding].fullmatch(char.encode(encoding))) for char in run[0])
    return usual_count / total_count
