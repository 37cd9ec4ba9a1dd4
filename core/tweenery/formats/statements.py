"""The lines of OBJ and MTL files, which share one syntax."""

import re
from collections.abc import Iterator

from tweenery.formats import text

_COMMENT = re.compile(r"(?:^|\s)#.*")
# In a name, a hash needs a space after it to begin a comment: 3ds Max writes "Material #25".
_COMMENT_AFTER_NAME = re.compile(r"\s#(?:\s.*|$)")
_NAMING = re.compile(r"\s*(?:o|g|usemtl|newmtl|mtllib|map_\w+|bump|norm)\s", re.IGNORECASE)


def statements(content: bytes) -> Iterator[tuple[int, str, str]]:
    """The line number, the keyword in lower case and the rest of each statement, without comments."""
    begun = ""
    for line, row in enumerate((text.decoded(content) + "\n").split("\n"), 1):
        if "#" in row:
            row = (_COMMENT_AFTER_NAME if _NAMING.match(row) else _COMMENT).sub("", row)
        row = row.rstrip()
        if row.endswith("\\"):
            begun += row[:-1] + " "
            continue
        words, begun = (begun + row).split(None, 1), ""
        if words:
            yield line, words[0].lower(), words[1].rstrip() if len(words) > 1 else ""
