"""A run that trains TILT, from a user's files to a folder of weights."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import torch
from rich.console import Console

from tiltgrid.document import schema_file
from tiltgrid.document.schema import Schema
from tiltgrid.extraction.asking.bills import bill_schema
from tiltgrid.models.tilt.network import Tilt
from tiltgrid.models.tilt.weights import TiltConfig
from tiltgrid.models.weights import WeightsError
from tiltgrid.training.cache import Cache
from tiltgrid.training.labels import LabelError, read_labels
from tiltgrid.training.progress import follow
from tiltgrid.training.tilt.labelled import labelled_quiz
from tiltgrid.training.tilt.mixture import Mixture, Sellers
from tiltgrid.training.tilt.quiz import Quiz
from tiltgrid.training.tilt.recipe import TiltRecipe
from tiltgrid.training.tilt.trainer import Trainer


def train(recipe: TiltRecipe, out: Path, cache_folder: Path, console: Console) -> None:
    if recipe.start and Path(recipe.start) == out.resolve():
        raise WeightsError("Training would overwrite the weights that it starts from")
    schema = schema_file.load(Path(recipe.schema)) if recipe.schema else None
    torch.manual_seed(recipe.seed)
    trainer, cache = Trainer(_first_network(recipe), recipe, out), Cache(cache_folder, out)
    labelled = [_quizzes(Path(path), schema, cache, recipe, console) for path in recipe.labels]
    if labelled and not any(labelled):
        raise LabelError("None of the labelled values was found in its document")
    follow(trainer.run(Mixture(labelled, recipe)), trainer.step, recipe.steps, console)


def _first_network(recipe: TiltRecipe) -> Tilt:
    parts = {part: part not in recipe.without for part in ("spatial-bias", "image")}
    if recipe.start:
        network = Tilt.load(Path(recipe.start))
        if recipe.base or [network.config.spatial, network.config.image] != list(parts.values()):
            raise WeightsError(f"{recipe.start} has its own base model and parts; drop `--start`")
        network.config = replace(network.config, name=recipe.name)
        return network
    config = TiltConfig(name=recipe.name, spatial=parts["spatial-bias"], image=parts["image"])
    return Tilt(config.on_base(recipe.base) if recipe.base else config)


def _quizzes(
    path: Path, schema: Schema | None, cache: Cache, recipe: TiltRecipe, console: Console
) -> Sellers:
    sellers: defaultdict[str, list[tuple[Quiz, str | None]]] = defaultdict(list)
    documents = read_labels(path, schema)
    for document, pages in cache.readable(documents, console, given_text=recipe.given_text):
        if (quiz := labelled_quiz(document.record, pages, schema or bill_schema())).truths:
            sellers[document.seller].append((quiz, document.record.get("type")))
    quizzes = [quiz for own in sellers.values() for quiz, _ in own]
    values = sum(len(quiz.truths) for quiz in quizzes)
    console.print(f"{path}: {values} answers in {len(quizzes)} documents", markup=False)
    return list(sellers.values())
