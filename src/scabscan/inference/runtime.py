"""ONNX Runtime, with its telemetry off. Import it from here before any of its submodules."""

import os

# It reads this once, as it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

__all__ = ["onnxruntime"]
