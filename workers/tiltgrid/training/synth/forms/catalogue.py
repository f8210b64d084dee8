"""The concepts, kinds of document and phrases in `data/`; each file explains its lines."""

import re
import tomllib
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

FOREIGN = ("de", "fr", "es")
_TYPES = {"date": "date", "birth": "date", "period": "date", "amount": "amount", "id": "id"}
_TYPES |= {"price": "amount", "number": "number", "count": "number", "flag": "yes/no"}


@dataclass(frozen=True)
class Concept:
    """Something that a caption names. `detail` lists the units, patterns or options of `form`."""

    form: str
    detail: tuple[str, ...]
    captions: tuple[str, ...]
    questions: tuple[str, ...] = ()
    foreign: dict[str, tuple[str, ...]] = field(default_factory=dict)

    @cached_property
    def key(self) -> str:
        return slug(self.captions[0])

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The captions that can stand in a question."""
        return tuple(lowered(caption) for caption in self.captions if caption[0] != "~")

    @cached_property
    def terms(self) -> frozenset[str]:
        """Two concepts that share one of these could be taken for each other."""
        return frozenset(map(slug, self.captions))

    @property
    def type(self) -> str:
        return _TYPES.get(self.form, "text")


@dataclass(frozen=True)
class Kind:
    """A kind of document; `title.names` are what people call it."""

    title: Concept
    noun: str
    issuer: str
    topics: tuple[str, ...]
    tables: tuple[str, ...]


def slug(words: str) -> str:
    return "_".join(re.findall(r"\w+", words.lower()))


def lowered(caption: str) -> str:
    return " ".join(word if word.isupper() else word.lower() for word in caption.split())


@cache
def data(name: str) -> dict[str, Any]:
    path = files("tiltgrid.training.synth.forms") / "data" / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))


def split(choices: str) -> tuple[str, ...]:
    return tuple(choices.split("|")) if choices else ()


def lines(entry: str) -> list[list[str]]:
    return [[part.strip() for part in line.split(";")] for line in entry.strip().splitlines()]


def concept(form: str, captions: str, questions: str = "", *foreign: str) -> Concept:
    form, _, detail = data("values").get(form, form).partition(":")
    spoken = {code: split(said) for code, said in zip(FOREIGN, foreign, strict=False) if said}
    return Concept(form, split(detail), split(captions), split(questions), spoken)


@cache
def groups(name: str) -> dict[str, tuple[Concept, ...]]:
    """The concepts of a file, by topic."""
    return {key: tuple(concept(*line) for line in lines(text)) for key, text in data(name).items()}


@cache
def concepts() -> dict[str, Concept]:
    return {one.key: one for topic in groups("concepts").values() for one in topic}


@cache
def kinds() -> tuple[Kind, ...]:
    return tuple(
        Kind(concept("text", titles, "", *foreign), noun, issuer, split(topics), split(tables))
        for titles, noun, issuer, topics, tables, *foreign in lines(data("kinds")["kinds"])
    )


@cache
def phrases(language: str) -> dict[str, tuple[str, ...]]:
    """English stands in for what a language lacks."""
    tables = data("phrases")
    return {key: split(entry) for key, entry in (tables["en"] | tables[language]).items()}
