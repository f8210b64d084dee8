"""tiltgrid extract"""

from collections.abc import Generator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

import typer

from tiltgrid.cli import asking, inputs, results
from tiltgrid.cli.formats import Format, FormatOption
from tiltgrid.document.errors import TiltgridError, UnavailableError
from tiltgrid.document.extraction import Document
from tiltgrid.document.limits import Limits
from tiltgrid.document.request import Request
from tiltgrid.document.result import Result, succeeded

NoXml = Annotated[bool, typer.Option("--no-xml", help="Read the pages, not the embedded XML.")]
Annotate = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR", file_okay=False, help="Draw what was found on the pages, into DIR."
    ),
]


def extract(
    paths: inputs.Paths,
    form: FormatOption = Format.TABLE,
    schema: asking.SchemaOption = None,
    engine: asking.EngineOption = None,
    questions: asking.QuestionsOption = None,
    no_xml: NoXml = False,
    annotate: Annotate = None,
) -> None:
    """Extract files on all cores of this machine, with no servers."""
    request = asking.request_of(engine, schema, questions)
    with closing(extracted(inputs.files(paths), request, annotate, xml=not no_xml)) as found:
        results.show(found, form, request)


def _save_annotated(data: bytes, documents: Sequence[Document], limits: Limits, stem: Path) -> None:
    from tiltgrid.extraction.annotation import annotated

    stem.parent.mkdir(parents=True, exist_ok=True)
    for number, picture in enumerate(annotated(data, documents, limits), 1):
        picture.save(f"{stem}-{number}.png")


def extracted(
    files: list[Path], request: Request, pictures: Path | None = None, *, xml: bool = True
) -> Generator[Result]:
    from concurrent.futures import ThreadPoolExecutor
    from queue import LifoQueue
    from threading import Event

    from tiltgrid.extraction.isolated import Extractor, Recipe
    from tiltgrid.settings import Settings

    settings = Settings.load()
    recipe = Recipe(
        limits=settings.limits,
        xml=xml,
        weights=settings.weights,
        tilt_weights=settings.tilt_weights,
        second_opinion=settings.second_opinion,
        usual=request,
    )
    idle: LifoQueue[Extractor] = LifoQueue()
    stop = Event()

    def result_of(position: int, path: Path) -> Result:
        extractor = idle.get()
        try:
            with path.open("rb") as file:
                # A little past the limit, which is enough for the pipeline to refuse the file.
                data = file.read(settings.limits.file_mb * 2**20)
            documents = extractor.extract(data, stop.is_set, request=request)
        except UnavailableError:
            raise  # Without the models, every file would fail alike.
        except (TiltgridError, OSError) as error:
            return inputs.failure(path, error)
        finally:
            idle.put(extractor)
        if pictures:
            # Files from different folders may share a name.
            stem = pictures / f"{position}-{path.stem[:50]}"
            try:
                _save_annotated(data, documents, settings.limits, stem)
            except OSError as error:
                return inputs.failure(path, error)
        return succeeded(inputs.source(path), documents)

    with ExitStack() as stack:
        for _ in range(settings.workers):
            idle.put(stack.enter_context(closing(Extractor(recipe))))
        pool = ThreadPoolExecutor(settings.workers)
        stack.callback(pool.shutdown, cancel_futures=True)
        stack.callback(stop.set)
        yield from pool.map(result_of, range(1, len(files) + 1), files)
