"""Training runs, from a user's files to a folder of weights."""

import shutil
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import torch
from rich.console import Console
from rich.progress import track

from tiltgrid.document.errors import InputError, TiltgridError
from tiltgrid.extraction.inputs import page_input
from tiltgrid.models.bertgrid.network import Network
from tiltgrid.models.bertgrid.tensors import PageInput
from tiltgrid.models.precision import best_device
from tiltgrid.models.weights import ADAPTER_FILE, ADAPTERS, ModelConfig, WeightsError, adapters_in
from tiltgrid.reading.tokens import tokenise
from tiltgrid.training import seen
from tiltgrid.training.cache import Cache
from tiltgrid.training.examples import Example, labelled_examples
from tiltgrid.training.labels import LabelError, read_labels
from tiltgrid.training.mixture import Mixture, Sellers
from tiltgrid.training.progress import follow
from tiltgrid.training.recipe import Recipe
from tiltgrid.training.trainer import Trainer
from tiltgrid.training.word2vec import word_vectors


def train(recipe: Recipe, out: Path, cache_folder: Path, console: Console) -> None:
    torch.manual_seed(recipe.seed)
    network, adapters = _first_network(recipe), _adapters(recipe)
    if recipe.start and Path(recipe.start) == out.resolve():
        raise WeightsError("Training would overwrite the weights that it starts from")
    cache = Cache(cache_folder, out)
    trainer = Trainer(network, recipe, cache, out, best_device())
    labelled = [_examples(Path(path), cache, recipe, console) for path in recipe.labels]
    if labelled and not any(labelled):
        raise LabelError("None of the labelled documents could be read")
    mixture = Mixture(labelled, recipe)

    documents = (one for path in recipe.labels for one in read_labels(Path(path)))
    start = Path(recipe.start) if recipe.start else None
    seen.record(out, out if trainer.step else start, documents)
    if trainer.step == 0:
        if adapters and adapters != out.resolve() / ADAPTERS:
            shutil.copytree(adapters, out / ADAPTERS, dirs_exist_ok=True)
        if network.config.reads_words and not recipe.start:
            table = network.word_vectors
            table.copy_(word_vectors((e.page for e in mixture.fixed_pages()), *table.shape))
        trainer.save()
    follow(trainer.run(mixture), trainer.step, recipe.steps, console)


def pretrain(
    files: list[Path], out: Path, cache_folder: Path, console: Console, *, steps: int, seed: int
) -> None:
    from tiltgrid.training.pretraining import Pretrainer  # Importing peft takes seconds.

    cache, inputs = Cache(cache_folder, out), list[PageInput]()
    for file in track(files, "Reading", console=console, transient=True):
        try:
            pages = cache.read(file.read_bytes())
        except (InputError, OSError) as error:
            console.print(f"Left out {file}: {error}", markup=False)
        else:
            written = zip(pages, tokenise(pages), strict=True)
            inputs += [page_input(tokens, page.aspect) for page, tokens in written if tokens]
    if not inputs:
        raise TiltgridError("None of the files has text to learn from")
    pretrainer = Pretrainer(inputs, out, steps=steps, seed=seed)
    follow(pretrainer.run(), pretrainer.step, steps, console)


def _first_network(recipe: Recipe) -> Network:
    if not recipe.start:
        return Network(ModelConfig(name=recipe.name, input=recipe.input))
    network = Network.load(Path(recipe.start))
    if network.config.input != recipe.input:
        raise WeightsError(f"{recipe.start} was trained with `--input {network.config.input}`")
    network.config = replace(network.config, name=recipe.name)
    return network


def _adapters(recipe: Recipe) -> Path | None:
    if not recipe.adapters:
        return adapters_in(Path(recipe.start)) if recipe.start else None
    if not Path(recipe.adapters, ADAPTERS, ADAPTER_FILE).exists():
        raise WeightsError(f"{recipe.adapters} holds no adapters; `tiltgrid pretrain` makes them")
    return Path(recipe.adapters, ADAPTERS)


def _examples(path: Path, cache: Cache, recipe: Recipe, console: Console) -> Sellers:
    sellers: defaultdict[str, list[Example]] = defaultdict(list)
    for document, pages in cache.readable(read_labels(path), console, given_text=recipe.given_text):
        sellers[document.seller] += labelled_examples(document.record, pages)
    console.print(f"{path}: {sum(map(len, sellers.values()))} pages", markup=False)
    return [examples for examples in sellers.values() if examples]
