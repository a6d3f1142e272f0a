"""Turning the paths that a user gives into a list of photos."""

import re
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path

from scabscan.errors import ScabscanError
from scabscan.photos.formats import SUFFIXES

OUTPUT_MARKER = ".scabscan-output"
"""A file of this name marks a folder as scabscan's own output."""


def find_photos(paths: Iterable[Path], exclude: Path | None = None) -> list[Path]:
    """The files named and the photos under the folders named, each once, in natural order."""
    visited = {exclude.resolve()} if exclude else set()
    photos: dict[Path, Path] = {}
    for path in paths:
        try:
            is_folder = stat.S_ISDIR(path.stat().st_mode)
        except OSError as error:
            raise ScabscanError(f"{path}: {error.strerror}") from error
        for photo in _walk(path, visited) if is_folder else [path]:
            photos.setdefault(photo.resolve(), photo)
    return list(photos.values())


def _walk(folder: Path, visited: set[Path]) -> Iterator[Path]:
    here = folder.resolve()
    if here in visited:
        return
    visited.add(here)
    try:
        entries = sorted(folder.iterdir(), key=_natural_order)
    except OSError:
        # Opening it fails too, so it is reported as unreadable while the rest go on.
        yield folder
        return
    if folder / OUTPUT_MARKER in entries:
        return
    for entry in entries:
        if entry.name.startswith("."):
            continue
        try:
            is_folder = entry.is_dir()
        except OSError:
            yield entry
            continue
        # A link to a folder above would bring in photos that were never asked for.
        if is_folder and not here.is_relative_to(entry.resolve()):
            yield from _walk(entry, visited)
        elif entry.suffix.lower() in SUFFIXES and entry.is_file():
            yield entry


def _natural_order(path: Path) -> tuple[list[str | int], str]:
    """A key that puts plot2 before plot10."""
    parts = re.split(r"(\d+)", path.name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], path.name
