"""Why a job cannot be made, found or read."""

from tiltgrid.document.errors import (
    ConflictError,
    ForbiddenError,
    InputError,
    NotFoundError,
    TiltgridError,
)


class KeyReusedError(ConflictError):
    code = "idempotency_key_reused"


class BucketNotAllowedError(ForbiddenError):
    code = "bucket_not_allowed"


class UnreadableObjectError(InputError):
    """The object that a request names does not exist, or is closed to the service."""

    code = "object_unreadable"


class ObjectChangedError(InputError):
    code = "object_changed"


class QueueFullError(TiltgridError):
    code = "queue_full"


class UnknownBatchError(NotFoundError):
    code = "unknown_batch"


class WrongStatusError(ConflictError):
    code = "wrong_status"


class UnknownJobError(NotFoundError):
    code = "unknown_job"


class NotFinishedError(ConflictError):
    code = "not_finished"
