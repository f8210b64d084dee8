"""One JSON object a line on stderr. No line holds a document's content, its name or a secret."""

import logging
import traceback

import structlog
from structlog.typing import EventDict, Processor, WrappedLogger


def trace(error: BaseException) -> list[str]:
    """Where `error` arose and its type. Its message is left out, as it may quote a document."""
    frames = traceback.extract_tb(error.__traceback__)
    return [*(f"{f.filename}:{f.lineno} {f.name}" for f in frames), type(error).__name__]


def explained(error: BaseException) -> str:
    """The message with the notes that are meant for the operator only."""
    return ": ".join([str(error), *getattr(error, "__notes__", ())])


def _trace_only(_: WrappedLogger, __: str, event: EventDict) -> EventDict:
    info = event.pop("exc_info", None)
    error = info[1] if isinstance(info, tuple) else info
    if isinstance(error, BaseException):
        event["trace"] = trace(error)
    return event


def configure(level: str) -> None:
    shared: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.stdlib.add_log_level,
        structlog.stdlib.add_logger_name,
        structlog.processors.TimeStamper(fmt="iso"),
        _trace_only,
    ]
    structlog.configure(
        processors=[*shared, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
    )
    handler = logging.StreamHandler()
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            foreign_pre_chain=shared, processor=structlog.processors.JSONRenderer()
        )
    )
    # Below warnings, libraries log requests and their bodies.
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    logging.getLogger("urllib3").setLevel(logging.ERROR)  # Its retry warnings name the object.
    logging.getLogger("tiltgrid").setLevel(level.upper())
