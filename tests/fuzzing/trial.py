"""Running a reader on a damaged file, and naming what it did wrong."""

import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random

from fuzzing.mutations import mutate
from scabscan.errors import ScabscanError

MOST_SECONDS = 2


def damaged(files: list[Path], seed: int) -> Iterator[tuple[Path, bytes]]:
    rng, sound = Random(seed), {file: file.read_bytes() for file in files}
    while True:
        file = rng.choice(files)
        yield file, mutate(sound[file], file.suffix, rng)


def fault(read: Callable[[Path], None], file: Path, content: bytes, folder: Path) -> str | None:
    """The first line of a fault is the same for all of its kind."""
    sound, start = file.read_bytes(), time.process_time()
    file.write_bytes(content)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            warnings.simplefilter("error", RuntimeWarning)  # NumPy overflowed.
            read(file)
    except ScabscanError as error:
        if not str(error).startswith(str(folder)):
            return f"the message does not name the file\n{error!r:.200}"
        # A terminal would act on control characters.
        if any(letter < " " for letter in str(error)):
            return f"the message is not one plain line\n{error!r:.200}"
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in a Rust library is not an Exception.
        frames = traceback.extract_tb(error.__traceback__)
        last = [frame for frame in frames if "site-packages" not in frame.filename]
        last = [f for f in last if "scabscan" in f.filename or "fuzzing" in f.filename][-1]
        return f"{type(error).__name__} at {Path(last.filename).name}:{last.lineno}\n{error!r:.200}"
    finally:
        file.write_bytes(sound)
    return "too slow" if time.process_time() - start > MOST_SECONDS else None
