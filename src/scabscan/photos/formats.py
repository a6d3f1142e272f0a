"""Which files are photos, and why the others are refused."""

import pkgutil
import re
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from PIL import Image
from PIL.ImageFile import ImageFile

from scabscan.errors import ScabscanError, printable
from scabscan.photos.heic import has_sound_items

MAX_JPEG_PIXELS = 260_000_000
MAX_WHOLE_PIXELS = 65_000_000
"""For files that are held whole while decoding, as all but baseline JPEGs are."""

SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".heic", ".heif", ".hif"}
    | {".png", ".webp", ".tif", ".tiff", ".bmp"}
)
GREYSCALE = "the photo is greyscale, and disease is judged by colour"
_DAMAGED = "the file is truncated or damaged"

# `Image.open` would refuse a 200 MP phone photo unless its process-wide limit were changed.
_READERS = {
    rb"\xff\xd8\xff": "PIL.JpegImagePlugin:JpegImageFile",
    rb"\x89PNG": "PIL.PngImagePlugin:PngImageFile",
    rb"RIFF....WEBP": "PIL.WebPImagePlugin:WebPImageFile",
    rb"II[*+]\x00|MM\x00[*+]": "PIL.TiffImagePlugin:TiffImageFile",
    rb"BM....\x00{4}": "PIL.BmpImagePlugin:BmpImageFile",
    rb"....ftyp(he[iv][cxms]|mif1|msf1)": "pi_heif:HeifImageFile",
}


class UnreadablePhoto(ScabscanError):
    """A file that cannot be rated. `cause` says why, without the file's name."""

    def __init__(self, cause: str, path: Path | None = None) -> None:
        super().__init__(cause, path)
        self.cause = cause
        self.path = path

    def __str__(self) -> str:
        return printable(f"{self.path}: {self.cause}" if self.path else self.cause)


@contextmanager
def open_image(source: Path | bytes) -> Iterator[ImageFile]:
    """Yield an image not yet decoded. Any failure, in the block too, is an `UnreadablePhoto`."""
    try:
        with source.open("rb") if isinstance(source, Path) else BytesIO(source) as stream:
            yield _read_header(stream)
    # Decoders raise nearly every built-in exception on damaged files.
    except Exception as error:
        path = source if isinstance(source, Path) else None
        raise UnreadablePhoto(_cause(error), path) from error


def _read_header(stream: BinaryIO) -> ImageFile:
    head = stream.read(12)
    if not head:
        raise UnreadablePhoto("the file is empty")
    reader = next((name for start, name in _READERS.items() if re.match(start, head, re.S)), None)
    if reader is None:
        raise UnreadablePhoto("not a JPEG, HEIC, PNG, WebP, TIFF or BMP photo")
    if reader.startswith("pi_heif") and not has_sound_items(head + stream.read()):
        raise UnreadablePhoto(_DAMAGED)
    stream.seek(0)
    image: ImageFile = pkgutil.resolve_name(reader)(stream)
    progressive = "progressive" in image.info
    limit = MAX_JPEG_PIXELS if image.format == "JPEG" and not progressive else MAX_WHOLE_PIXELS
    if image.width * image.height > limit:
        kind = "progressive JPEG" if progressive else image.format
        raise UnreadablePhoto(
            f"too large: {image.width} x {image.height} pixels, "
            f"and the limit for {kind} is {limit // 10**6} megapixels"
        )
    if image.mode != "P" and Image.getmodebase(image.mode) == "L":
        raise UnreadablePhoto(GREYSCALE)
    return image


def _cause(error: Exception) -> str:
    if isinstance(error, UnreadablePhoto):
        return error.cause
    if isinstance(error, MemoryError) or str(error).startswith("Memory allocation error"):
        return "not enough memory to decode the photo"
    if isinstance(error, Image.DecompressionBombError):
        return f"too large: the limit is {MAX_WHOLE_PIXELS // 10**6} megapixels"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    # Pillow's WebP and JPEG decoders say these both of bad data and when memory runs out.
    if str(error).startswith(("could not create decoder", "broken data stream")):
        return f"{_DAMAGED}, or there is not enough memory to decode it"
    return _DAMAGED
