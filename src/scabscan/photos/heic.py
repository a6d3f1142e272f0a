"""Checking a HEIC file's list of items before pi-heif reads it.

pi-heif 1.4 ends the whole process, with a segmentation fault, on a metadata item whose type or
content type is not UTF-8. One changed byte in a photo is enough.
"""

from collections.abc import Iterator


def has_sound_items(content: bytes) -> bool:
    for meta in _boxes(memoryview(content), b"meta"):
        for items in _boxes(meta[4:], b"iinf"):
            for item in _boxes(items[8 if items[0] else 6 :], b"infe"):
                # The version decides the width of the id, and whether a type precedes the name.
                version = item[0]
                texts = bytes(item[10 if version > 2 else 8 :])
                kind = texts[: 4 if version > 1 else 0]
                _name, _, content_type = texts[len(kind) :].partition(b"\0")
                if not (kind + content_type).isascii():
                    return False
    return True


def _boxes(content: memoryview, kind: bytes) -> Iterator[memoryview]:
    """What each box of this kind holds. A size of 1 means a longer one follows, and 0 the rest."""
    while len(content) >= 8:
        size, start = int.from_bytes(content[:4]) or len(content), 8
        if size == 1:
            size, start = int.from_bytes(content[8:16]), 16
        if content[4:8] == kind:
            yield content[start:size]
        content = content[max(size, start) :]
