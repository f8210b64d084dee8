"""The originals, in MinIO or any S3 store."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import BinaryIO
from uuid import UUID

import urllib3
from minio import Minio
from minio.commonconfig import CopySource
from minio.error import MinioException, S3Error

from tiltgrid.document.errors import InputError, UnavailableError
from tiltgrid.settings import Settings


class OriginalMissingError(InputError):
    code = "original_missing"


@contextmanager
def outages() -> Iterator[None]:
    try:
        yield
    except S3Error as error:
        raise UnavailableError(f"The object store answered {error.code}") from error
    except (MinioException, urllib3.exceptions.HTTPError) as error:
        raise UnavailableError("The object store is unavailable") from error


class Store:
    def __init__(self, settings: Settings) -> None:
        url = urllib3.util.parse_url(settings.required("s3_url"))
        self._bucket = settings.bucket
        self._connections = urllib3.PoolManager(
            timeout=urllib3.Timeout(connect=5, read=30),
            retries=1,
            maxsize=40,
            ca_certs=settings.ca_file and str(settings.ca_file),
        )
        self.client = Minio(
            endpoint=str(url.netloc),
            secure=url.scheme == "https",
            access_key=settings.required("s3_access_key"),
            secret_key=settings.required("s3_secret_key"),
            region=settings.s3_region,
            http_client=self._connections,
        )

    @outages()
    def create_buckets(self, names: list[str]) -> None:
        for name in names:
            if not self.client.bucket_exists(name):
                self.client.make_bucket(name)

    @outages()
    def check(self) -> None:
        """A real write: a full or read-only store still shows its buckets."""
        if not self.client.bucket_exists(self._bucket):
            raise UnavailableError(f"The bucket {self._bucket} is missing; run `tiltgrid migrate`")
        self.client.put_object(self._bucket, "probe", BytesIO(b"?"), 1)
        self.client.remove_object(self._bucket, "probe")

    @outages()
    def put(self, job_id: UUID, file: BinaryIO, size: int) -> None:
        self.client.put_object(self._bucket, _key(job_id), file, size)

    def copy(self, job_id: UUID, source: CopySource) -> None:
        """Lets the store's own errors pass, as they may be about the source."""
        self.client.copy_object(self._bucket, _key(job_id), source)

    @outages()
    def get(self, job_id: UUID) -> bytes:
        try:
            with self.client.get_object(self._bucket, _key(job_id)) as response:
                return response.read()
        except S3Error as error:
            if error.code != "NoSuchKey":
                raise
            raise OriginalMissingError("The original is gone from the object store") from error

    @outages()
    def remove(self, job_id: UUID) -> None:
        self.client.remove_object(self._bucket, _key(job_id))

    def close(self) -> None:
        self._connections.clear()


def _key(job_id: UUID) -> str:
    return f"originals/{job_id}"
