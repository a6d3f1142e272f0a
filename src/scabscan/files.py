"""Writing files so that a crash never leaves half of one, and a refusal names the file."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from scabscan.errors import ScabscanError


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` once the block ends without error."""
    with scratch_beside(path) as scratch:
        yield scratch
        scratch.replace(path)


@contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """Yield a path for what will become `path`. Whatever is left there is removed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        with naming(path, instead_of=scratch):
            yield scratch
    finally:
        # On a read-only disk this fails too, and would hide the first error.
        with suppress(OSError):
            scratch.unlink()


@contextmanager
def naming(path: Path | str, instead_of: Path | None = None) -> Iterator[None]:
    """Put `path` on an OSError that names no file, as that of a full disk does not."""
    try:
        yield
    except OSError as error:
        if error.strerror and (error.filename is None or str(error.filename) == str(instead_of)):
            error.filename = str(path)
        raise


def require_writable(out: Path) -> None:
    """Refuse a folder, which need not exist yet, before the work and not after it."""
    nearest = next(folder for folder in (out, *out.parents) if folder.exists())
    if not nearest.is_dir():
        raise ScabscanError(f"{nearest}: is a file; --out takes a folder")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise ScabscanError(f"{nearest.absolute()}: is read-only; choose another --out")
