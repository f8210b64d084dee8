"""The truncated U-Net, and the pooling of its map over each token's box."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

DEPTH = 128


def _layer(inputs: int, outputs: int, stride: int = 1) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, stride, 1), nn.GroupNorm(4, outputs), nn.ReLU()
    )


class UNet(nn.Module):
    """Down to a 32nd of the picture's size, and up again only to an eighth."""

    def __init__(self) -> None:
        super().__init__()
        self.to_eighth = nn.Sequential(nn.Conv2d(1, 16, 4, 4), nn.ReLU(), _layer(16, 32, 2))
        self.to_sixteenth = _layer(32, 64, 2)
        self.bottom = nn.Sequential(_layer(64, 96, 2), _layer(96, 64))
        self.up_sixteenth = _layer(128, 32)
        self.up_eighth = nn.Conv2d(64, DEPTH, 1)

    def forward(self, pictures: Tensor) -> Tensor:
        """[pages, 512, 384] grey levels to [pages, DEPTH, 64, 48]."""
        ink = (255 - pictures[:, None]) / 64
        eighth = self.to_eighth(ink.contiguous(memory_format=torch.channels_last))
        sixteenth = self.to_sixteenth(eighth)
        sixteenth = self.up_sixteenth(_joined(sixteenth, self.bottom(sixteenth)))
        features: Tensor = self.up_eighth(_joined(eighth, sixteenth))
        return features


def _joined(fine: Tensor, coarse: Tensor) -> Tensor:
    return torch.cat([fine, F.interpolate(coarse, scale_factor=2.0)], 1)


def pooled(features: Tensor, regions: Tensor) -> Tensor:
    """[regions, DEPTH]: the mean of one page's map over each region."""
    _, rows, columns = features.shape
    down, across = _cover(regions[:, 1::2], rows), _cover(regions[:, ::2], columns)
    return (down[:, :, None] * across[:, None]).flatten(1) @ features.flatten(1).T


def _cover(spans: Tensor, cells: int) -> Tensor:
    """Each cell's share of a span, which is widened by half a cell so that none is empty."""
    edges = torch.arange(cells, device=spans.device)
    start, end = (spans.clamp(0, 1) * cells).chunk(2, 1)
    cover = (torch.minimum(end + 0.5, edges + 1) - torch.maximum(start - 0.5, edges)).clamp(min=0)
    return cover / cover.sum(1, keepdim=True)
