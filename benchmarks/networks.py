"""The shipped networks alone at 640 px, against a plain fp32 export of the same weights.

Usage: python benchmarks/networks.py [MODEL...]
"""

import io
import sys
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import torch

from scabscan.datasets.render import render_canopy
from scabscan.inference.model import load_model, shipped_models, usable_cores
from scabscan.inference.runtime import onnxruntime
from scabscan.training.deployed import Deployed
from scabscan.training.loading import load_network

PIXELS = np.array(render_canopy(0, (640, 640)).image)
ROUNDS, FRAMES = 5, 20


def plain_export(model: str) -> bytes:
    """At a fixed size, which lets ONNX Runtime fold the most."""
    stream, network = io.BytesIO(), Deployed(load_network(model)[1]).eval()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network, torch.from_numpy(PIXELS), stream, input_names=["pixels"], dynamo=False
        )
    return stream.getvalue()


def plain_runner(export: bytes, threads: int):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    return partial(onnxruntime.InferenceSession(export, options).run, None, {"pixels": PIXELS})


def frames_a_second(run, at_once: int) -> float:
    best = 0.0
    with ThreadPoolExecutor(at_once) as executor:
        for _ in range(ROUNDS):
            start = time.perf_counter()
            list(executor.map(lambda _: run(), range(FRAMES)))
            best = max(best, FRAMES / (time.perf_counter() - start))
    return best


def main() -> None:
    cores = usable_cores()
    print("| | a frame a core: plain | shipped | | a frame on all cores: plain | shipped | |")
    print("|---" * 7 + "|")
    for model in sys.argv[1:] or shipped_models():
        export, cells = plain_export(model), [f"`{model}`"]
        for threads in (1, cores):
            ours = partial(load_model(model, threads).candidates, PIXELS)
            plain, shipped = (
                frames_a_second(run, cores // threads)
                for run in (plain_runner(export, threads), ours)
            )
            cells += [f"{plain:.0f} FPS", f"{shipped:.0f} FPS", f"{shipped / plain:.2f}×"]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
