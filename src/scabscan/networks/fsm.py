"""EBS-YOLO's FocalEdge Selection Module (FSM), equations 2 to 7 of its paper."""

from itertools import accumulate, pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from scabscan.networks.blocks import Conv, channel_summary, norm
from scabscan.networks.dilated import DilatedDepthwise

POOLED_SIZES = (3, 6, 9, 12)
GELU_AS_SILU = 1.702


def pooling_matrix(length: int, device: torch.device) -> Tensor:
    """(all bins, length): adaptive average pooling along one axis, to every pooled size."""
    edges = [(i, i + 1, size) for size in POOLED_SIZES for i in range(size)]
    start, end, size = torch.tensor(edges, device=device).split(1, dim=1)
    position = torch.arange(length, device=device) * size
    inside = ((position + size > start * length) & (position < end * length)).float()
    return inside / inside.sum(1, keepdim=True)


def pool(x: Tensor) -> list[Tensor]:
    """`x` at each pooled size. ONNX has no adaptive pooling, so matrices do the averaging."""
    rows, columns = (pooling_matrix(length, x.device) for length in x.shape[2:])
    if torch.onnx.is_in_onnx_export():
        pooled = rows @ x @ columns.transpose(0, 1)
    else:
        # The same product, arranged so that a channels-last tensor is never copied.
        strips = (rows @ x.permute(0, 2, 3, 1).flatten(2)).unflatten(2, (x.shape[3], -1))
        pooled = (columns @ strips).permute(0, 3, 1, 2)
    ends = accumulate(POOLED_SIZES, initial=0)
    return [pooled[:, :, start:end, start:end] for start, end in pairwise(ends)]


class EdgeBranch(nn.Module):
    """One pooled scale, with its edges strengthened (equations 3 and 4)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        narrow = width // len(POOLED_SIZES)
        self.features = nn.Sequential(Conv(width, narrow), Conv(narrow, narrow, 3, groups=narrow))
        self.edge = Conv(narrow, narrow, activation=nn.Sigmoid)

    def forward(self, pooled: Tensor) -> Tensor:
        y = self.features(pooled)
        return y + self.edge(y - F.avg_pool2d(y, 3, 1, 1))


class DualDomainSelection(nn.Module):
    """DSM: picks features by place, then by frequency. It starts as the identity."""

    def __init__(self, width: int) -> None:
        super().__init__()

        def dilated(kernel: int, dilation: int) -> nn.Module:
            return nn.Sequential(DilatedDepthwise(width, kernel, dilation), norm(width), nn.GELU())

        self.gate = nn.Conv2d(2, 1, 3, padding=1)
        self.far = nn.Sequential(dilated(5, 2), dilated(7, 3))
        self.near = Conv(width, width, 3, groups=width, activation=nn.GELU)
        self.contrast_gain = nn.Parameter(torch.zeros(width))
        self.spatial_gain = nn.Parameter(torch.ones(width))
        self.selected_gain = nn.Parameter(torch.zeros(width))
        self.input_gain = nn.Parameter(torch.ones(width))
        self.asleep = False
        """Skip the selection, which is exact while `selected_gain` is still zero."""

    def forward(self, x: Tensor) -> Tensor:
        if self.asleep:
            return x
        a, b, selected, kept = (
            gain.to(x.dtype)[:, None, None]
            for gain in (self.contrast_gain, self.spatial_gain, self.selected_gain, self.input_gain)
        )
        s = self.gate(channel_summary(x)) * self.far(x) + self.near(x)
        # selected * (a * (s - mean) * s + b * s), folded so that few steps touch the whole map.
        slope = selected * a
        offset = selected * b - slope * s.mean((2, 3), keepdim=True)
        return (slope * s + offset) * s + kept * x

    @torch.no_grad()
    def use_silu(self) -> None:
        """Compute GELU(x) as SiLU(kx) / k, which is within 0.02 of it and takes a third of the
        time in ONNX Runtime. The weights on either side take up k."""
        first, second = self.far.children()
        for layer in (first, second, self.near):
            _, batch_norm, _ = layer.children()
            for parameter in batch_norm.parameters():
                parameter.mul_(GELU_AS_SILU)
            layer.add_module("2", nn.SiLU())
        second.get_parameter("0.weight").div_(GELU_AS_SILU)
        self.spatial_gain.div_(GELU_AS_SILU)
        self.contrast_gain.div_(GELU_AS_SILU**2)


class FocalEdgeSelection(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.local = Conv(width, width, 3)
        self.branches = nn.ModuleList(EdgeBranch(width) for _ in POOLED_SIZES)
        self.select = DualDomainSelection(2 * width)
        self.merge = Conv(2 * width, width)

    def forward(self, x: Tensor) -> Tensor:
        edges = [
            F.interpolate(branch(pooled), x.shape[2:], mode="bilinear")
            for branch, pooled in zip(self.branches, pool(x), strict=True)
        ]
        return self.merge(self.select(torch.cat([self.local(x), *edges], 1)))
