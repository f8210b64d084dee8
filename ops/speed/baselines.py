"""What a user would assemble from the libraries as they come."""

import io
from collections.abc import Iterator
from functools import cache
from typing import Any

import torch
from pdfminer.high_level import extract_pages
from pdfminer.layout import LTTextBox
from torch import nn
from transformers import AutoTokenizer, LayoutLMModel

from tiltgrid.models.weights import LAYOUTLM

_GRID, _BASE_WIDTH, _CLASSES, _ANCHORS = (336, 256), 64, 40, 4


@cache
def layoutlm() -> tuple[Any, Any]:
    folder = LAYOUTLM.folder()
    return AutoTokenizer.from_pretrained(folder), LayoutLMModel.from_pretrained(folder)


def mined(data: bytes) -> Iterator[list[tuple[str, list[int]]]]:
    """Each page's lines with their boxes, by pdfminer.six."""
    for page in extract_pages(io.BytesIO(data)):
        lines = (line for box in page if isinstance(box, LTTextBox) for line in box)
        size = (page.width, page.height) * 2
        yield [
            (
                line.get_text(),
                [
                    min(max(int(1000 * e / s), 0), 1000)
                    for e, s in zip(line.bbox, size, strict=True)
                ],
            )
            for line in lines
        ]


@torch.inference_mode()
def encoded(lines: list[tuple[str, list[int]]]) -> tuple[torch.Tensor, torch.Tensor]:
    """One forward pass. It stops at 512 pieces, where tiltgrid reads the whole page."""
    tokenizer, model = layoutlm()
    texts = [text for text, _ in lines] or [""]
    pieces = tokenizer(texts, is_split_into_words=True, truncation=True, max_length=512)
    boxes = torch.tensor([[0] * 4 if n is None else lines[n][1] for n in pieces.word_ids()])
    hidden = model(torch.tensor([pieces.input_ids]), boxes[None]).last_hidden_state
    return hidden[0], boxes


def _convolutions(inputs: int, width: int, stride: int = 1, dilation: int = 1) -> nn.Module:
    layers: list[nn.Module] = []
    for number in range(3):
        convolution = (inputs, width, 3, stride) if number == 0 else (width, width, 3, 1)
        layers += [nn.Conv2d(*convolution, dilation, dilation), nn.BatchNorm2d(width), nn.ReLU()]
    return nn.Sequential(*layers)


class FullSizeGrid(nn.Module):
    """Chargrid's encoder and two decoders on BERTgrid's input, with random weights."""

    def __init__(self) -> None:
        super().__init__()
        c = _BASE_WIDTH
        blocks = [(768, c, 1, 1), (c, 2 * c, 2, 1), (2 * c, 4 * c, 2, 2), (4 * c, 8 * c, 2, 4)]
        self.encoder = nn.ModuleList(_convolutions(*b) for b in [*blocks, (8 * c, 8 * c, 1, 8)])
        self.decoders = nn.ModuleList(
            nn.ModuleList(self._up(width) for width in (4 * c, 2 * c, c)) for _ in range(2)
        )
        self.heads = nn.ModuleList(nn.Conv2d(c, n, 3, 1, 1) for n in (_CLASSES, 6 * _ANCHORS))
        self.eval()

    @staticmethod
    def _up(width: int) -> nn.ModuleList:
        doubling = nn.ConvTranspose2d(2 * width, width, 3, 2, 1, 1)
        return nn.ModuleList(
            [doubling, nn.Conv2d(2 * width, width, 1), _convolutions(width, width)]
        )

    @torch.inference_mode()
    def forward(self, vectors: torch.Tensor, boxes: torch.Tensor) -> list[torch.Tensor]:
        grid = torch.zeros(1, 768, *_GRID)
        cells = boxes * torch.tensor(_GRID[::-1] * 2) // 1000
        for vector, (x0, y0, x1, y1) in zip(vectors, cells.tolist(), strict=True):
            grid[0, :, y0:y1, x0:x1] = vector[:, None, None]
        skips = []
        for block in self.encoder:
            skips.append(grid := block(grid))
        outputs = []
        for decoder, head in zip(self.decoders, self.heads, strict=True):
            features = grid
            for (doubling, joining, rest), skip in zip(decoder, skips[2::-1], strict=True):
                features = rest(joining(torch.cat([doubling(features), skip], 1)))
            outputs.append(head(features))
        return outputs
