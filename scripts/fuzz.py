"""Fuzz scabscan's readers on Linux. Prints each kind of fault once, and keeps the file for it."""

import argparse
import faulthandler
import logging
import resource
import signal
import sys
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("targets", nargs="*", help="from tests/fuzzing/targets.py; by default all")
parser.add_argument("--seconds", type=int, default=10, help="of CPU time, for each target")
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--guided", action="store_true", help="one target, by coverage; needs atheris")
options = parser.parse_args()
if options.guided and len(options.targets) != 1:
    parser.error("--guided takes one target")
if options.guided:
    import atheris

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
with atheris.instrument_imports(include=["scabscan"]) if options.guided else nullcontext():
    from fuzzing.targets import TARGETS
    from fuzzing.trial import MOST_SECONDS, damaged, fault

MOST_BYTES = 3 << 30
kinds: set[tuple[str, str]] = set()


class Hang(BaseException):
    """Not an Exception, which a reader might take for damage."""


def interrupt(*_: object) -> None:
    raise Hang


def fuzz(name: str, folder: Path) -> None:
    folder.mkdir()
    files, read = TARGETS[name](folder)

    def attempt(file: Path, content: bytes) -> None:
        signal.setitimer(signal.ITIMER_PROF, 2 * MOST_SECONDS)
        found = fault(read, file, content, folder)
        signal.setitimer(signal.ITIMER_PROF, 0)
        if found and (kind := (name, found.partition("\n")[0])) not in kinds:
            kinds.add(kind)
            (kept := folder.with_name(f"{len(kinds)}-{file.name}")).write_bytes(content)
            print(f"{name}: {kept}: {found}", flush=True)

    if options.guided:
        (corpus := folder.with_name("corpus")).mkdir()
        # The first byte chooses the file.
        for number, file in enumerate(files):
            (corpus / str(number)).write_bytes(bytes([number]) + file.read_bytes())
        flags = [f"-max_total_time={options.seconds}", f"-seed={options.seed}", "-verbosity=0"]
        flags += [f"-artifact_prefix={corpus}-", "-print_final_stats=1"]
        atheris.Setup(
            [__file__, str(corpus), *flags],
            lambda data: attempt(files[sum(data[:1]) % len(files)], data[1:]),
        )
        atheris.Fuzz()  # It ends the process.
    end = time.process_time() + options.seconds
    for count, (file, content) in enumerate(damaged(files, options.seed), 1):
        attempt(file, content)
        if time.process_time() > end:
            print(f"{name}: {count} cases", flush=True)
            return


logging.disable()
faulthandler.enable()
signal.signal(signal.SIGPROF, interrupt)
resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
out = Path(tempfile.mkdtemp(prefix="scabscan-fuzz-"))
print(f"If the process dies, the file that killed it is still in its target's folder in {out}")
for name in options.targets or TARGETS:
    fuzz(name, out / name)
sys.exit(bool(kinds))
