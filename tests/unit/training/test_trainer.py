from dataclasses import replace
from itertools import islice

import pytest
import torch

from tiltgrid.models.bertgrid.network import Network
from tiltgrid.models.weights import ModelConfig
from tiltgrid.training.cache import Cache
from tiltgrid.training.checkpoint import OtherRunError
from tiltgrid.training.mixture import Mixture
from tiltgrid.training.recipe import Recipe
from tiltgrid.training.trainer import Trainer

TINY = ModelConfig(encoder_layers=1, token_width=96, grid_widths=(8, 8, 8), hash_buckets=512)
RECIPE = Recipe(
    steps=12,
    learning_rate=0.05,
    seed=3,
    bert_share=0.8,
    encoded=2,
    real_share=0,
    labels=(),
    given_text=False,
    start=None,
    input="c+bertgrid",
    adapters=None,
    name="tiny",
)


@pytest.fixture
def trainer(tmp_path):
    TINY.save(tmp_path)
    cache = Cache(tmp_path / "cache", tmp_path)

    def make(folder, recipe=RECIPE):
        (tmp_path / folder).mkdir(exist_ok=True)
        torch.manual_seed(0)
        return Trainer(Network(TINY), recipe, cache, tmp_path / folder, torch.device("cpu"))

    return make


def mixture():
    return Mixture([], RECIPE)


def test_a_resumed_run_learns_exactly_as_an_unbroken_one(trainer):
    unbroken = list(trainer("unbroken").run(mixture()))
    stopped = trainer("stopped")
    before = list(islice(stopped.run(mixture()), 2))
    stopped.save()
    after = list(trainer("stopped").run(mixture()))
    assert before + after == pytest.approx(unbroken, rel=1e-4)
    assert unbroken[-1] < 0.8 * unbroken[0]


def test_another_recipe_does_not_overwrite_a_run(trainer):
    trainer("run").save()
    with pytest.raises(OtherRunError, match="seed"):
        trainer("run", replace(RECIPE, seed=4))
