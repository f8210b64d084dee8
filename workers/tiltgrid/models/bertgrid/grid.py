"""The grid, and the convolutional encoder and decoders that read it.

A grid has one row for each line of text. Tensors are [pages, rows, columns, channels], and a mask
of the real rows keeps a page's result the same whatever it is padded to.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F


def footprints(boxes: Tensor, columns: int) -> Tensor:
    """[pages, T, columns]: how much of each cell in its line a token covers."""
    edges = torch.arange(columns, device=boxes.device)
    left, right = boxes[..., :1] * columns, boxes[..., 2:3] * columns
    return (torch.minimum(right + 0.05, edges + 1) - torch.maximum(left - 0.05, edges)).clamp(min=0)


class Painter:
    """Paints token vectors into the cells that their boxes cover, and reads cells back."""

    def __init__(self, boxes: Tensor, lines: Tensor, present: Tensor, columns: int) -> None:
        pages, tokens = lines.shape
        heights = (lines * present).amax(1) + 1
        rows = -(-int(heights.max()) // 4) * 4  # the encoder halves it twice
        self.shape = (pages, rows, columns)
        self.mask = (torch.arange(rows, device=lines.device) < heights[:, None])[..., None, None]
        cover = footprints(boxes, columns) * present[..., None]
        page, token, column = cover.nonzero(as_tuple=True)
        self._cell = (page * rows + lines[page, token]) * columns + column
        self._token = page * tokens + token
        self._tokens = (pages, tokens)
        share = cover[page, token, column]
        self._into_cell = share.sqrt()[:, None]
        self._into_token = (share / cover.sum(2)[page, token])[:, None]

    def paint(self, vectors: Tensor) -> Tensor:
        strokes = vectors.flatten(0, 1).index_select(0, self._token) * self._into_cell
        grid = strokes.new_zeros(*self.shape, vectors.shape[-1])
        return grid.flatten(0, 2).index_add(0, self._cell, strokes).view_as(grid)

    def read(self, grid: Tensor) -> Tensor:
        cells = grid.flatten(0, 2).index_select(0, self._cell) * self._into_token
        vectors = cells.new_zeros(*self._tokens, grid.shape[-1])
        return vectors.flatten(0, 1).index_add(0, self._token, cells).view_as(vectors)


class Convolution(nn.Module):
    def __init__(self, inputs: int, outputs: int, *, stride: int = 1, dilation: int = 1) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(inputs)
        self.convolution = nn.Conv2d(inputs, outputs, 3, stride, dilation, dilation)

    def forward(self, grid: Tensor, mask: Tensor) -> Tensor:
        active = F.relu(self.norm(grid)) * mask
        result: Tensor = self.convolution(active.permute(0, 3, 1, 2))
        return result.permute(0, 2, 3, 1)


class Block(nn.Module):
    """Residual 3×3 convolutions, one for each dilation."""

    def __init__(self, width: int, *dilations: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(Convolution(width, width, dilation=d) for d in dilations)

    def forward(self, grid: Tensor, mask: Tensor) -> Tensor:
        for layer in self.layers:
            grid = grid + layer(grid, mask)
        return grid


class GridNetwork(nn.Module):
    """An encoder down to a quarter of the size, then two decoders with skip connections."""

    def __init__(self, widths: tuple[int, int, int]) -> None:
        super().__init__()
        full, half, quarter = widths
        self.encode_full = Block(full, 1, 1)
        self.to_half = Convolution(full, half, stride=2)
        self.encode_half = Block(half, 1, 2)
        self.to_quarter = Convolution(half, quarter, stride=2)
        self.encode_quarter = Block(quarter, 1, 2, 4)
        self.from_quarter = nn.Linear(quarter, half)
        self.decode_half = Block(half, 1)
        self.from_half = nn.Linear(half, full)
        self.segmentation = Block(full, 1)
        self.row_boxes = Convolution(full, full // 2)

    def forward(self, grid: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """The features of the segmentation decoder, and of the row-box decoder."""
        half_mask, quarter_mask = mask[:, ::2], mask[:, ::4]
        full = self.encode_full(grid, mask)
        half = self.encode_half(self.to_half(full, mask), half_mask)
        quarter = self.encode_quarter(self.to_quarter(half, half_mask), quarter_mask)
        half = self.decode_half(half + _doubled(self.from_quarter(quarter)), half_mask)
        full = full + _doubled(self.from_half(half))
        return self.segmentation(full, mask), self.row_boxes(full, mask)


def _doubled(grid: Tensor) -> Tensor:
    pages, rows, columns, width = grid.shape
    spread = grid[:, :, None, :, None].expand(-1, -1, 2, -1, 2, -1)
    return spread.reshape(pages, 2 * rows, 2 * columns, width)
