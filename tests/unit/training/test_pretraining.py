import json
import shutil
from itertools import islice

import numpy as np
import pytest
import torch

from tests.sketches import page_of
from tiltgrid.extraction.inputs import page_input
from tiltgrid.models.bertgrid.characters import WORD_SLOT, hashed_spellings
from tiltgrid.models.bertgrid.stages import EncoderStage
from tiltgrid.models.weights import ADAPTERS, BASE_MODEL, ModelConfig
from tiltgrid.reading.tokens import tokenise
from tiltgrid.training.cache import Cache
from tiltgrid.training.pretraining import Pretrainer
from tiltgrid.training.word2vec import word_vectors


def page(text):
    sketched = page_of(text)
    return page_input(tokenise([sketched])[0], sketched.aspect)


SLIP = page("Summe 3,50\nBar 5,00")


@pytest.fixture(scope="module")
def pretrained(tmp_path_factory):
    out = tmp_path_factory.mktemp("pretrained")
    return out, list(Pretrainer([SLIP], out, steps=12, seed=0).run())


def test_masked_pieces_are_learnt(pretrained):
    _, losses = pretrained
    assert np.mean(losses[-3:]) < 0.8 * np.mean(losses[:3])


def test_adapters_are_small_and_name_no_local_folder(pretrained):
    folder = pretrained[0] / ADAPTERS
    assert sum(file.stat().st_size for file in folder.iterdir()) < 4e6
    settings = json.loads((folder / "adapter_config.json").read_text())
    assert settings["base_model_name_or_path"] == BASE_MODEL


def test_adapters_change_the_vectors_and_the_cache_knows_it(pretrained, tmp_path):
    ModelConfig().save(tmp_path)
    plain = Cache(tmp_path / "cache", tmp_path).vectors(SLIP)
    shutil.copytree(pretrained[0] / ADAPTERS, tmp_path / ADAPTERS)
    adapted = Cache(tmp_path / "cache", tmp_path).vectors(SLIP)
    assert np.abs(adapted - plain).max() > 0.02
    served = EncoderStage(tmp_path)([vars(SLIP)])[0]["vectors"]
    np.testing.assert_allclose(adapted, served, atol=0.01)


def test_a_stopped_run_carries_on(pretrained, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("tiltgrid.training.checkpoint._SECONDS", 0)
        before = list(islice(Pretrainer([SLIP], tmp_path, steps=12, seed=0).run(), 2))
    after = list(islice(Pretrainer([SLIP], tmp_path, steps=12, seed=0).run(), 2))
    assert before + after == pytest.approx(pretrained[1][:4], rel=1e-3)


def test_words_used_alike_get_like_vectors():
    lines = [f"please pay the {word} to our bank" for word in ("total", "sum")]
    lines += [f"fresh green {word} by weight from local farms" for word in ("apples", "pears")]
    torch.manual_seed(0)
    table = word_vectors([page("\n".join([line] * 9)) for line in lines], 4096, 16)
    words = hashed_spellings(["total", "sum", "apples", "unmet"], 4096)[:, WORD_SLOT]
    total, alike, other, unmet = table[words]
    assert total @ alike > total @ other + 4
    assert not unmet.any()
