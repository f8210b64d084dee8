"""Why a job cannot be made, found or read."""

from tiltgrid.document.errors import ConflictError, ForbiddenError, InvalidError, NotFoundError


class KeyReusedError(ConflictError):
    code = "idempotency_key_reused"


class BucketNotAllowedError(ForbiddenError):
    code = "bucket_not_allowed"


class UnreadableObjectError(InvalidError):
    """The object that a request names does not exist, or is closed to the service."""

    code = "object_unreadable"


class UnknownJobError(NotFoundError):
    code = "unknown_job"


class NotFinishedError(ConflictError):
    code = "not_finished"
