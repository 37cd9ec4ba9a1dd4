"""Text files, whichever editor or system saved them."""

import codecs

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_END_OF_FILE = "\x1a\x00"
"""What DOS tools and padded writes leave after the last line."""


def decoded(content: bytes) -> str:
    """The text, with no byte order mark and with every line ended by a line feed.

    It never fails: what is not Unicode is read as Windows' superset of Latin-1.
    """
    if (encoding := _wide_encoding(content)) is not None:
        text = content.decode(encoding, "replace")
    else:
        content = content.removeprefix(codecs.BOM_UTF8)
        try:
            text = content.decode()
        except UnicodeDecodeError:
            text = content.decode("cp1252", "replace")
    return text.lstrip("\ufeff").rstrip(_END_OF_FILE).replace("\r\n", "\n").replace("\r", "\n")


def _wide_encoding(content: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    # Every format read here opens in ASCII, which unmarked UTF-16 pads with zeros on one side.
    even, odd = content[0:4:2], content[1:4:2]
    if len(odd) == 2 and all(even) and not any(odd):
        return "utf-16-le"
    if len(odd) == 2 and all(odd) and not any(even):
        return "utf-16-be"
    return None
