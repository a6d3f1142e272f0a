"""Building blocks that the networks share."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F


def norm(width: int) -> nn.Module:
    return nn.BatchNorm2d(width, eps=1e-3, momentum=0.03)


class Conv(nn.Sequential):
    """Convolution, batch norm, activation. The output is the input's size over the stride."""

    def __init__(
        self,
        inputs: int,
        outputs: int,
        kernel: int = 1,
        stride: int = 1,
        groups: int = 1,
        activation: Callable[[], nn.Module] = nn.SiLU,
    ) -> None:
        super().__init__(
            nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, groups=groups, bias=False),
            norm(outputs),
            activation(),
        )


class Bottleneck(nn.Sequential):
    def __init__(self, width: int, residual: bool, first_kernel: int = 3) -> None:
        super().__init__(Conv(width, width, first_kernel), Conv(width, width, 3))
        self.residual = residual

    def forward(self, x: Tensor) -> Tensor:
        y = super().forward(x)
        return x + y if self.residual else y


class PyramidPooling(nn.Module):
    """Max pools of 5, 9 and 13. Chaining three of 5 (SPPF) computes the same as YOLOX's SPP."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.reduce = Conv(width, width // 2)
        self.merge = Conv(2 * width, width)

    def forward(self, x: Tensor) -> Tensor:
        pooled = [self.reduce(x)]
        for _ in range(3):
            pooled.append(F.max_pool2d(pooled[-1], 5, 1, 2))
        return self.merge(torch.cat(pooled, 1))


class Backbone(nn.Module):
    """A stem, then four stages that each halve the size. Gives P2 to P5."""

    def __init__(self, stem: nn.Module, widths: Sequence[int], blocks: Sequence[nn.Module]) -> None:
        super().__init__()
        self.stem = stem
        self.stages = nn.ModuleList(
            nn.Sequential(Conv(inputs, outputs, 3, 2), block)
            for (inputs, outputs), block in zip(pairwise(widths), blocks, strict=True)
        )

    def forward(self, x: Tensor) -> list[Tensor]:
        features = [self.stem(x)]
        for stage in self.stages:
            features.append(stage(features[-1]))
        return features[1:]


class PathAggregation(nn.Module):
    """PAN (Liu et al. 2018): top-down, then bottom-up. YOLOX narrows a level before raising it."""

    def __init__(
        self, widths: Sequence[int], block: Callable[[int, int], nn.Module], narrow: bool
    ) -> None:
        super().__init__()
        w3, w4, w5 = widths
        raised4, raised5 = (w3, w4) if narrow else (w4, w5)
        self.narrow5 = Conv(w5, raised5) if narrow else nn.Identity()
        self.narrow4 = Conv(w4, raised4) if narrow else nn.Identity()
        self.top4 = block(raised5 + w4, w4)
        self.out3 = block(raised4 + w3, w3)
        self.down3 = Conv(w3, w3, 3, 2)
        self.out4 = block(w3 + raised4, w4)
        self.down4 = Conv(w4, w4, 3, 2)
        self.out5 = block(w4 + raised5, w5)

    def forward(self, features: Sequence[Tensor]) -> list[Tensor]:
        p3, p4, p5 = features[-3:]
        t5 = self.narrow5(p5)
        t4 = self.narrow4(self.top4(torch.cat([upsample(t5), p4], 1)))
        o3 = self.out3(torch.cat([upsample(t4), p3], 1))
        o4 = self.out4(torch.cat([self.down3(o3), t4], 1))
        return [o3, o4, self.out5(torch.cat([self.down4(o4), t5], 1))]


def upsample(x: Tensor) -> Tensor:
    return F.interpolate(x, scale_factor=2.0, mode="nearest")


def channel_summary(x: Tensor) -> Tensor:
    """The maximum and the mean over channels, as two channels."""
    peak = x.amax(1, keepdim=True)
    if torch.onnx.is_in_onnx_export():
        # ONNX Runtime takes a sixth of the time for this as for its own mean.
        shares = torch.full((1, int(x.shape[1])), 1 / int(x.shape[1]))
        return torch.cat([peak, (shares @ x.flatten(2)).view_as(peak)], 1)
    return torch.cat([peak, x.mean(1, keepdim=True)], 1)
