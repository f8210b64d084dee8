"""The published JSON form of a file's result."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import Any

from tiltgrid.document.extraction import Document

Result = dict[str, Any]


def succeeded(source: str, documents: Iterable[Document]) -> Result:
    return {
        "source": source,
        "error": None,
        "documents": [published(document) for document in documents],
    }


def published(document: Document) -> dict[str, Any]:
    values = asdict(replace(document, read_pages=()))
    del values["read_pages"]
    return values | {"document_id": str(document.document_id), "decision": document.decision}


def failed(source: str, code: str, message: str) -> Result:
    return {"source": source, "error": {"code": code, "message": message}, "documents": []}
