"""The default model: a plain-convolution ear detector, and a grader of single ears."""

import timm
import torch
from pydantic import validate_call
from torch import Tensor, nn
from torch.nn import functional as F

from scabscan.networks.ebs_yolo import Activation, EbsYolo

PRETRAINED = "resnet18.a1_in1k"
FEATURES = 256
IMAGENET_MEAN, IMAGENET_DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def resnet_trunk(pretrained: bool) -> nn.Module:
    """ResNet-18 without its last stage, which holds most of its weights and adds little here."""
    return timm.create_model(PRETRAINED, pretrained, features_only=True, out_indices=(3,))


class Grader(nn.Module):
    """From ear crops to rows of: logits of a gradable ear and of disease, and severity, 0 to 1."""

    def __init__(self) -> None:
        super().__init__()
        self.trunk = resnet_trunk(pretrained=False)
        self.calls = nn.Linear(2 * FEATURES, 2)
        self.cells = nn.Linear(FEATURES, 2)

    def forward(self, crops: Tensor) -> Tensor:
        mean, deviation = (
            crops.new_tensor(values) for values in (IMAGENET_MEAN, IMAGENET_DEVIATION)
        )
        # ONNX Runtime is slow to broadcast over three channels, and quick at this.
        features = self.trunk(F.batch_norm(crops, mean, deviation**2, eps=1e-12))[0]
        calls = self.calls(torch.cat([features.mean((2, 3)), features.amax((2, 3))], 1))
        # Severity is a share, so it is computed as one: diseased cells over the ear's cells.
        cells = self.cells(features.permute(0, 2, 3, 1)).float()
        on_ear, diseased = cells.sigmoid().unbind(3)
        severity = (on_ear * diseased).sum((1, 2)) / (on_ear.sum((1, 2)) + 1e-6)
        return torch.cat([calls.float(), severity[:, None]], 1)


def grader_loss(grades: Tensor, targets: Tensor) -> dict[str, Tensor]:
    """`targets` are rows of gradable, diseased, and the least and most severity; NaN is unknown."""
    known, targets = ~targets.isnan(), targets.nan_to_num()
    calls = F.binary_cross_entropy_with_logits(grades[:, :2], targets[:, :2], reduction="none")
    nearest = grades[:, 2].detach().clamp(targets[:, 2], targets[:, 3])
    miss = F.smooth_l1_loss(grades[:, 2], nearest, reduction="none", beta=0.05)
    losses = torch.cat([calls, miss[:, None]], 1) * known[:, :3]
    gradable, diseased, severity = losses.sum(0) / known[:, :3].sum(0).clamp(min=1)
    return {"gradable": gradable / 2, "diseased": diseased, "severity": 6 * severity}


class ScabNet(EbsYolo):
    grader: Grader
    crop_size = (64, 128)
    crowd_crop_size = (48, 96)

    @validate_call
    def __init__(self, classes: int, activation: Activation = "relu") -> None:
        super().__init__(classes, fsm=False, dscfpn=False, box_loss="ciou", activation=activation)
        self.grader = Grader()

    def load_pretrained(self) -> None:
        self.grader.trunk.load_state_dict(resnet_trunk(pretrained=True).state_dict())
