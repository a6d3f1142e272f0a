"""The shipped INT8 weights on emulated processors that lack AVX-512, VNNI and bf16."""

import platform
import shutil
import subprocess
import sys

import numpy as np
import pytest

from scabscan.datasets.render import render_canopy
from scabscan.inference.model import load_model

SCRIPT = """
import sys
import numpy as np
from scabscan.inference.model import load_model
assert not np._core._multiarray_umath.__cpu_features__["AVX512F"]
tile, model = np.load(sys.argv[1]), load_model("scabnet")
found = model.candidates(tile)
np.savez(sys.argv[2], found.boxes, found.scores, model.grades(tile[None, :128, :64].copy()))
"""


@pytest.mark.skipif(
    platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"), reason="needs qemu-user"
)
@pytest.mark.parametrize("processor", ["Haswell", "SandyBridge"])
def test_the_default_model_gives_the_same_answers(processor, tmp_path):
    tile = np.array(render_canopy(0, (512, 512), ears=40).image)[128:288, 128:288].copy()
    np.save(tmp_path / "tile.npy", tile)
    files = tmp_path / "tile.npy", tmp_path / "found.npz"
    emulator = ["qemu-x86_64", "-cpu", processor]
    subprocess.run([*emulator, sys.executable, "-c", SCRIPT, *files], check=True)
    boxes, scores, grades = np.load(files[1]).values()

    model = load_model("scabnet")
    native = model.candidates(tile)
    ears = native.scores > model.spec.min_score
    assert ears.sum() > 5
    # The float stem rounds differently without fused multiply-add.
    np.testing.assert_allclose(scores, native.scores, atol=0.05)
    np.testing.assert_allclose(boxes[ears], native.boxes[ears], atol=1)
    np.testing.assert_allclose(grades, model.grades(tile[None, :128, :64].copy()), atol=0.02)
