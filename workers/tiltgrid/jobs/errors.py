"""Why a job cannot be made, found or read."""

from tiltgrid.document.errors import TiltgridError


class KeyReusedError(TiltgridError):
    code = "idempotency_key_reused"


class BucketNotAllowedError(TiltgridError):
    code = "bucket_not_allowed"


class UnreadableObjectError(TiltgridError):
    """The object that a request names does not exist, or is closed to the service."""

    code = "object_unreadable"


class UnknownJobError(TiltgridError):
    code = "unknown_job"


class NotFinishedError(TiltgridError):
    code = "not_finished"
