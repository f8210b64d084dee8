"""A training run, from label files to a folder of weights."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import torch
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, track

from tiltgrid.document.errors import InputError
from tiltgrid.models.bertgrid.batching import best_device
from tiltgrid.models.bertgrid.network import Network
from tiltgrid.models.weights import ModelConfig
from tiltgrid.training.cache import Cache
from tiltgrid.training.examples import Example, labelled_examples
from tiltgrid.training.labels import LabelError, read_labels
from tiltgrid.training.mixture import Mixture, Sellers
from tiltgrid.training.recipe import Recipe
from tiltgrid.training.trainer import Trainer

_REPORT_STEPS = 50


def train(recipe: Recipe, out: Path, cache_folder: Path, console: Console) -> None:
    torch.manual_seed(recipe.seed)
    network = Network.load(Path(recipe.start)) if recipe.start else Network(ModelConfig())
    network.config = replace(network.config, name=recipe.name)
    cache = Cache(cache_folder, network.config)
    out.mkdir(parents=True, exist_ok=True)
    trainer = Trainer(network, recipe, cache, out, best_device())
    labelled = [_examples(Path(path), cache, recipe, console) for path in recipe.labels]
    if labelled and not any(labelled):
        raise LabelError("None of the labelled documents could be read")

    losses: list[float] = []
    with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=console) as bar:
        task = bar.add_task("Training", total=recipe.steps, completed=trainer.step)
        for loss in trainer.run(Mixture(labelled, recipe)):
            bar.advance(task)
            losses.append(loss)
            if trainer.step % _REPORT_STEPS == 0 or trainer.step == recipe.steps:
                console.print(f"step {trainer.step}: loss {sum(losses) / len(losses):.3f}")
                losses.clear()


def _examples(path: Path, cache: Cache, recipe: Recipe, console: Console) -> Sellers:
    sellers: defaultdict[str, list[Example]] = defaultdict(list)
    for document in track(read_labels(path), "Reading", console=console, transient=True):
        try:
            pages = cache.pages(document, given_text=recipe.given_text)
        except InputError as error:
            console.print(f"Left out {document.source}: {error}", markup=False)
        else:
            seller = document.record.get("vendor") or document.source
            sellers[seller] += labelled_examples(document.record, pages)
    console.print(f"{path}: {sum(map(len, sellers.values()))} pages", markup=False)
    return [examples for examples in sellers.values() if examples]
