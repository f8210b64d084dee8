"""Objects that others own and jobs refer to."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import islice, takewhile
from uuid import UUID

from minio.commonconfig import CopySource
from minio.error import S3Error

from tiltgrid.document.errors import InputError, UnavailableError
from tiltgrid.document.limits import Limits
from tiltgrid.jobs.errors import ObjectChangedError, UnreadableObjectError
from tiltgrid.jobs.store import Store, outages
from tiltgrid.reading.budget import Budget

_ARCHIVED = {"InvalidObjectState", "ObjectNotInActiveTierError"}
_GONE = _ARCHIVED | {"NoSuchKey", "NoSuchVersion"}
_UNREADABLE = _GONE | {
    "AccessDenied",
    "BadRequest",
    "KeyTooLongError",
    "MethodNotAllowed",
    "NoSuchBucket",
    "ResourceNotFound",
    "XMinioInvalidObjectName",
}
_WORTH_A_LISTING = 20


@dataclass(frozen=True)
class Reference:
    """An object, pinned by any of the last three to what it held at one time."""

    bucket: str
    key: str
    version_id: str | None = None
    etag: str | None = None
    sha256: str | None = None

    def __str__(self) -> str:
        return f"{self.bucket}/{self.key}"

    @property
    def is_pinned(self) -> bool:
        return any((self.version_id, self.etag, self.sha256))


def keep(store: Store, job_id: UUID, reference: Reference, limits: Limits) -> int:
    """Make the object the job's original, whatever its owner does with it later. Gives its size."""
    found, size = _find(store, reference)
    Budget(limits).check_size(size)
    # From here on, a refusal may as well be about the service's own bucket.
    with _refusals(store, reference, _GONE):
        if reference.sha256 and _sha256(store, found) != reference.sha256:
            raise _changed(reference)
        source = CopySource(
            found.bucket, found.key, version_id=found.version_id, match_etag=found.etag
        )
        store.copy(job_id, source)
    return size


def pinned(store: Store, references: Sequence[Reference]) -> list[Reference | InputError]:
    """Each as it is now, unless it is pinned already; or why it cannot be read."""
    loose = {reference for reference in references if not reference.is_pinned}
    pins: dict[Reference, Reference | InputError] = {}
    for bucket in {reference.bucket for reference in loose}:
        keys = sorted(reference.key for reference in loose if reference.bucket == bucket)
        pins |= {Reference(bucket, found.key): found for found in _around(store, bucket, keys)}

    def pin(reference: Reference) -> Reference | InputError:
        try:
            return _find(store, reference)[0]
        except InputError as error:
            return error

    rest = list(loose - pins.keys())
    with ThreadPoolExecutor(8) as pool:
        pins |= zip(rest, pool.map(pin, rest), strict=True)
    return [pins.get(reference, reference) for reference in references]


def listed(store: Store, bucket: str, prefix: str, after: str | None = None) -> Iterator[Reference]:
    """By key, without the empty objects that stand for folders."""
    with outages():
        for entry in store.client.list_objects(bucket, prefix, recursive=True, start_after=after):
            if not entry.is_dir:
                yield Reference(bucket, str(entry.object_name), etag=entry.etag)


def _around(store: Store, bucket: str, keys: list[str]) -> list[Reference]:
    """Keys that lie close together are found by one listing far faster than one by one."""
    if len(keys) >= _WORTH_A_LISTING:
        with suppress(UnavailableError):  # The service may be allowed to read but not to list.
            nearby = listed(store, bucket, os.path.commonprefix(keys), keys[0][:-1])  # noqa: RUF071
            return list(takewhile(lambda one: one.key <= keys[-1], islice(nearby, 3 * len(keys))))
    return []


def _find(store: Store, reference: Reference) -> tuple[Reference, int]:
    with _refusals(store, reference, _UNREADABLE):
        try:
            found = store.client.stat_object(
                reference.bucket, reference.key, version_id=reference.version_id
            )
        except ValueError as error:
            raise UnreadableObjectError(f"{reference} cannot be read: {error}") from error
    if reference.etag and reference.etag != found.etag:
        raise _changed(reference)
    return replace(reference, version_id=found.version_id, etag=found.etag), found.size or 0


def _sha256(store: Store, found: Reference) -> str:
    with store.client.get_object(
        found.bucket,
        found.key,
        version_id=found.version_id,
        request_headers={"If-Match": str(found.etag)},
    ) as response:
        return hashlib.file_digest(response, "sha256").hexdigest()


def _changed(reference: Reference) -> ObjectChangedError:
    return ObjectChangedError(f"{reference} does not hold what the job was pinned to")


@contextmanager
def _refusals(store: Store, reference: Reference, codes: set[str]) -> Iterator[None]:
    with outages():
        try:
            yield
        except S3Error as error:
            if error.code == "PreconditionFailed":
                raise _changed(reference) from error
            if error.code not in codes:
                raise
            if error.code == "AccessDenied":
                store.check()  # Lapsed credentials are an outage, and no fault of this object.
            raise UnreadableObjectError(f"{reference} cannot be read: {error.code}") from error
