"""CPU time to train a detector from random weights, and its AP50 on the unseen site.

Usage: python benchmarks/training.py [--peer ENV --peer-minutes N] --out FOLDER

Both are scored by scabscan's AP50. FOLDER keeps the models.
"""

import argparse
import json
import os
from pathlib import Path

import numpy as np
from processes import PEER_SCRIPT, SCABSCAN, measure

from scabscan import survey
from scabscan.datasets.formats import load_dataset
from scabscan.evaluation.average_precision import average_precision
from scabscan.evaluation.scoring import boxes_and_scores
from scabscan.inference.model import usable_cores


def ours(data: Path, unseen: list, out: Path):
    run = measure([SCABSCAN, "train", data, "--recipe", "scabnet-quick", "--out", "quick"], out)
    rated = survey([p.path for p in unseen], model=out / "quick/model.onnx", min_score=0.001)
    return run, [boxes_and_scores(photo.ears) for photo in rated.photos]


def peers(data: Path, unseen: list, out: Path, peer: Path, minutes: float, size: int):
    # It writes caches beside its labels, so it gets a folder of its own.
    for part in ("images/train", "images/val", "labels/train", "labels/val"):
        (out / "ears" / part).mkdir(parents=True)
        for file in (data / part).iterdir():
            (out / "ears" / part / file.name).symlink_to(file)
    (out / "ears/data.yaml").write_text("train: images/train\nval: images/val\nnames: [ear]\n")
    script = [peer / "bin/python", PEER_SCRIPT]
    # Keeping freed memory makes its steps faster, as scabscan arranges for itself.
    os.environ.update(MALLOC_MMAP_MAX_="0", MALLOC_TRIM_THRESHOLD_=str(2**34))
    run = measure([*script, "train", out / "ears/data.yaml", minutes, size, usable_cores()], out)
    find = [*script, "find", out / "peer/weights/last.pt", unseen[0].path.parent, size]
    rows = json.loads(measure(find, out).last_line)
    found = [np.reshape(rows[photo.path.name], (-1, 6)) for photo in unseen]
    return run, [(ears[:, :4], ears[:, 4]) for ears in found]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--peer", type=Path, help="train YOLOv8n in this environment instead")
    parser.add_argument("--peer-minutes", type=float, default=20)
    parser.add_argument("--peer-size", type=int, default=416)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    options = parser.parse_args()
    data, out = options.data.resolve() / "ears", options.out.resolve()
    out.mkdir(parents=True)
    unseen = load_dataset(data).splits["test"]
    run, found = (
        peers(data, unseen, out, options.peer.absolute(), options.peer_minutes, options.peer_size)
        if options.peer
        else ours(data, unseen, out)
    )
    score = average_precision(unseen, [np.ones(len(p.boxes), bool) for p in unseen], found)
    print(f"AP50 {score:.3f} after {run.cpu_seconds / 60:.1f} CPU minutes", end=", ")
    print(f"{run.seconds / 60:.1f} minutes on {usable_cores()} core(s)")


if __name__ == "__main__":
    main()
