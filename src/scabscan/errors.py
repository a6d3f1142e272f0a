"""The one kind of error that users are meant to read."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError

UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
"""Control characters, and those that UTF-8 or XML cannot hold."""


class ScabscanError(Exception):
    """A problem that the user can fix. The message names the file or option, and the cause."""

    def __str__(self) -> str:
        return "\n".join(map(printable, super().__str__().split("\n")))


def printable(text: str) -> str:
    """Messages quote files and their names, and a terminal would act on control characters."""
    return UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def describe(error: "ValidationError") -> str:
    """Each wrong field and its cause, on one line."""
    return "; ".join(
        printable(f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}".removeprefix(": "))
        for problem in error.errors()
    )
