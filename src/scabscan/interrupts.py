"""Ctrl-C: clean up, say so in one line, and stop. This is imported first, so it imports little."""

import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

CLEAN_UP_SECONDS = 2


@contextmanager
def stopping_on_ctrl_c() -> Iterator[None]:
    """Does nothing inside another such block, or where Ctrl-C is ignored, as in the background."""
    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    pressed_at: float | None = None

    def press(*_: object) -> None:
        nonlocal pressed_at
        if pressed_at is None:
            pressed_at = time.monotonic()
            # Python prints and drops what a finaliser raises, and would then carry on.
            sys.unraisablehook = lambda dropped: _stop_if_interrupt(dropped.exc_value)
            raise KeyboardInterrupt
        # An impatient second press must not leave scratch files behind.
        if time.monotonic() - pressed_at > CLEAN_UP_SECONDS:
            stop_interrupted()

    signal.signal(signal.SIGINT, press)
    try:
        yield
    finally:
        # Libraries turn the interrupt into other errors, so whatever is being raised is moot.
        if pressed_at is not None:
            stop_interrupted()
        signal.signal(signal.SIGINT, signal.default_int_handler)


def _stop_if_interrupt(error: BaseException | None) -> None:
    if isinstance(error, KeyboardInterrupt):
        stop_interrupted()


def stop_interrupted() -> None:
    """Dying of the signal waits for no thread, and also ends a shell loop around the command."""
    with suppress(OSError):
        os.write(2, b"scabscan: interrupted\n")  # The signal may have cut into a print.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.raise_signal(signal.SIGINT)
    # The first process of a container is not killed by a signal that it does not handle.
    os._exit(128 + signal.SIGINT)
