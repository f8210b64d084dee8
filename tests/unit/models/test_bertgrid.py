import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.sketches import page_of
from tiltgrid.extraction.inputs import page_input
from tiltgrid.models import batching
from tiltgrid.models.bertgrid import encoder, stages
from tiltgrid.models.bertgrid.grid import Painter
from tiltgrid.models.bertgrid.network import Network, Tokens
from tiltgrid.models.eight_bits import quantise
from tiltgrid.models.precision import fast_type
from tiltgrid.models.weights import ModelConfig, WeightsError
from tiltgrid.reading.tokens import tokenise


def arrays(text):
    page = page_of(text)
    return vars(page_input(tokenise([page])[0], page.aspect))


@pytest.fixture(scope="module")
def bert():
    return stages.EncoderStage()


@settings(derandomize=True, database=None)
@given(st.integers(0, 20_000))
def test_windows_keep_every_piece_once_and_fit_bert(pieces):
    windows = list(encoder.windows(pieces, 510, 32))
    assert [piece for window in windows for piece in window.kept] == list(range(pieces))
    assert all(len(seen) <= 510 and set(kept) <= set(seen) for seen, kept in windows)


def test_the_end_of_a_long_page_is_encoded(bert):
    filler = "\n".join(f"Position {n} Schraubenzieher verchromt {n},50" for n in range(50))
    total, tax = (bert([arrays(f"{filler}\n{end}")])[0]["vectors"] for end in ("total", "taxes"))
    assert np.abs(total).sum(1).all()
    assert np.abs(total[-1] - tax[-1]).max() > 0.1


@pytest.mark.parametrize("dtype", [torch.float32, fast_type(torch.device("cpu"))], ids=str)
def test_eight_bits_give_nearly_the_same_for_small_rows_beside_large_ones(dtype):
    torch.manual_seed(0)
    network = torch.nn.Sequential(torch.nn.Linear(768, 96))
    rows = torch.randn(1, 4, 768) * torch.tensor([[0], [0.01], [1], [300]])
    with torch.no_grad():
        exact = network(rows)
        quantise(network.to(dtype), torch.device("cpu"))
        error = (network(rows.to(dtype)) - exact).norm(dim=-1) / exact.norm(dim=-1)
    assert error.max() < 0.03


def test_a_page_scores_the_same_alone_and_padded_as_on_a_gpu(monkeypatch):
    # Coarser rounding could hide padding that leaks.
    monkeypatch.setenv("TILTGRID_BFLOAT16", "0")
    monkeypatch.setenv("TILTGRID_INT8", "0")
    bert, grid = stages.EncoderStage(), stages.GridStage()
    pages = [arrays("Invoice 12\nTotal 3.50"), arrays("\n".join(["Paper A4   2   5.00"] * 13))]

    def scores():
        return grid([page | more for page, more in zip(pages, bert(pages), strict=True)])

    alone = scores()
    for module in (encoder, stages):
        monkeypatch.setattr(module, "groups", lambda n, _: batching.groups(n, torch.device("cuda")))
    for one, padded in zip(alone, scores(), strict=True):
        for name in one:
            np.testing.assert_allclose(padded[name], one[name], atol=2e-3)


@pytest.mark.parametrize(
    ("input", "read"),
    [
        ("chargrid", {"trigram", "word"}),
        ("wordgrid", {"word"}),
        ("c+wordgrid", {"trigram", "word"}),
        ("bertgrid", {"vector"}),
        ("c+bertgrid", {"trigram", "word", "vector"}),
    ],
)
def test_each_input_reads_its_own_branches(input, read):
    torch.manual_seed(0)
    network = Network(ModelConfig(input=input, hash_buckets=512))
    for tensor in network.state_dict().values():
        tensor.normal_(std=0.1)
    page = arrays("Total 3.50")
    plain = stages.network_input(page | {"vectors": stages.blank_vectors(page)}, network.config)
    changed = {
        "word": plain._replace(spellings=plain.spellings.index_fill(1, torch.tensor(1), 7)),
        "trigram": plain._replace(spellings=plain.spellings.index_fill(1, torch.tensor(2), 7)),
        "vector": plain._replace(vectors=plain.vectors + 1),
    }

    def scores(tokens):
        return network(Tokens.padded([tokens], torch.device("cpu")))[0]

    assert {name for name in changed if not scores(changed[name]).equal(scores(plain))} == read


def test_a_vector_is_painted_inside_its_box_and_nowhere_else():
    boxes = torch.tensor([[[0.3, 0, 0.6, 0.1]]])
    painter = Painter(boxes, torch.tensor([[2]]), torch.tensor([[True]]), columns=8)
    assert painter.paint(torch.ones(1, 1, 1))[0, ..., 0].nonzero().tolist() == [
        [2, 2],
        [2, 3],
        [2, 4],
    ]


def test_a_folder_without_weights_is_named(tmp_path):
    with pytest.raises(WeightsError, match=tmp_path.name):
        ModelConfig.load(tmp_path)
