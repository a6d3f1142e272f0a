"""Ending a command that failed with one line and exit status 2."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

import typer

from scabscan.errors import ScabscanError, printable
from scabscan.files import naming


@contextmanager
def reporting_failures() -> Iterator[None]:
    try:
        try:
            yield
        finally:
            _flush_output()
    except BrokenPipeError:
        # The reader, such as `head`, has all that it wants. Typer and Rich end the same way.
        sys.exit(1)
    except ScabscanError as error:
        _fail(str(error))
    except OSError as error:
        cause = error.strerror or str(error)
        _fail(printable(f"{error.filename}: {cause}" if error.filename else cause))
    except MemoryError:
        _fail("not enough memory")


def _flush_output() -> None:
    try:
        with naming("standard output"):
            sys.stdout.flush()
    except OSError:
        # Or Python would try again as it exits, and complain at length.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _fail(cause: str) -> NoReturn:
    typer.echo(f"scabscan: {cause}", err=True)
    sys.exit(2)
