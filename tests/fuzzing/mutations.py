"""Changes to a valid file that keep enough of its structure to get past the first check."""

import json
import re
from io import BytesIO
from random import Random
from zipfile import ZipFile

NUMBERS = [
    *["0", "-1", "-0.0", "1", "0.5", "3", "33", "101", "65536", "1048576", "4294967296"],
    *["1e-320", "1e39", "1e308", "-1e308", "1e999", "9" * 25, "9" * 400, "9" * 5000],
    *["NaN", "nan", ".nan", "Infinity", "inf", "-inf", ".inf", "1_0", "0x10", "²", "٣"],
]
TEXTS = [
    *["", " ", ".", "..", "/", "a/", "\\", "C:", "*", "北", "x" * 300, "1 " * 9000, "(" * 9000],
    *["\0", "a\0.jpg", "\x01", "\x1b[2J", "\n", "a\nb", "\u2028", "\ud800", "\udcff", "\uffff"],
    *["Level_" + "9" * 5000, "level 7", "0001-01-01", "9999-12-31", "2026-02-30", "XFD1048576"],
    *["1/" + "9" * 25 + "/2026", "[/b]", "=1+1", "A1:XFD1048576", "Z99:A1"],
]
STRUCTURES = [
    *["null", "true", "[]", "{}", "[[]]", "[null]", '{"a": 1}', "[1, 2]", "&a [*a]", "!!int x"],
    *["!!timestamp x", "!!bool x", "[" * 3000 + "]" * 3000, "<a>" * 3000 + "</a>" * 3000],
]
LITERALS = NUMBERS + STRUCTURES + TEXTS + [json.dumps(text) for text in TEXTS]
_VALUE = re.compile(r'"[^"\n]*"|\[[^\[\]\n]*\]|[^\s,;:=\[\]{}"]+')
_XML_VALUE = re.compile(r'(?<=>)[^<>\s][^<>]*|(?<==")[^"]{0,30}(?=")')
_XML_ELEMENT = re.compile(r"<(\w+)[^<>]*>(?:[^<]*|<v>[^<]*</v>)</\1>")


def mutate(content: bytes, suffix: str, rng: Random) -> bytes:
    if suffix == ".xlsx" and rng.random() < 0.95:
        return _zip(content, rng)
    change = {".json": _json, ".xml": _xml}.get(suffix)
    change = _text if suffix in (".txt", ".yaml", ".toml", ".csv") else change
    if change is None or rng.random() < 0.1:
        return _bytes(content, rng)
    return change(content.decode(), rng).encode(errors="surrogatepass")


def _bytes(content: bytes, rng: Random) -> bytes:
    data = bytearray(content)
    for _ in range(rng.randint(1, 3)):
        # Headers come first, and most of what can go wrong is in them.
        at = int(len(data) * rng.random() ** 2)
        scrap = rng.choice([b"\0", b"\xff", b"\x7f", rng.randbytes(1)]) * rng.choice([1, 1, 2, 4])
        data[at : at + rng.choice([len(scrap)] * 12 + [0, 9, len(data)])] = scrap
    return bytes(data)


def _swap(text: str, pattern: re.Pattern[str], choices: list[str], rng: Random) -> str:
    found = list(pattern.finditer(text))
    if not found:
        return text
    old, other = rng.choice(found), rng.choice(found)
    odd = rng.choice(choices)
    new = rng.choice([odd, odd, odd, old[0] + odd, other[0], old[0] * 2])
    return text[: old.start()] + new + text[old.end() :]


def _text(text: str, rng: Random) -> str:
    for _ in range(rng.choice([1, 1, 2])):
        if rng.random() < 0.15:
            text = _swap(text, re.compile(r".*\n"), [""], rng)
        else:
            text = _swap(text, _VALUE, LITERALS, rng)
    return text


def _xml(text: str, rng: Random) -> str:
    if rng.random() < 0.2:
        return _swap(text, _XML_ELEMENT, [""], rng)
    return _swap(text, _XML_VALUE, LITERALS, rng)


def _json(text: str, rng: Random) -> str:
    root = [json.loads(text)]
    slots = [(root, 0)]
    for parent, key in slots:
        if isinstance(node := parent[key], dict | list):
            slots += [(node, k) for k in (node if isinstance(node, dict) else range(len(node)))]
    (parent, key), (donor, donated), chance = rng.choice(slots), rng.choice(slots), rng.random()
    copy = json.loads(json.dumps(donor[donated]))
    if chance < 0.1 and parent is not root:
        del parent[key]
    elif chance < 0.2 and isinstance(parent, list):
        parent.append(parent[key])
    else:
        parent[key] = copy if chance < 0.3 else "@hole@"
    literal = rng.choice(
        [rng.choice(NUMBERS + STRUCTURES), json.dumps(rng.choice(TEXTS + NUMBERS))]
    )
    return json.dumps(root[0]).replace('"@hole@"', literal)


def _zip(content: bytes, rng: Random) -> bytes:
    with ZipFile(BytesIO(content)) as source, ZipFile(packed := BytesIO(), "w") as target:
        chosen = rng.choice([*source.namelist(), *["xl/worksheets/sheet1.xml"] * 20])
        for name in source.namelist():
            part = source.read(name)
            target.writestr(name, mutate(part, ".xml", rng) if name == chosen else part)
    return packed.getvalue()
