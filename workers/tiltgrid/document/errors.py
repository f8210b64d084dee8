"""The root of the errors that tiltgrid names."""


class TiltgridError(Exception):
    """A failure with a stable `code` for programs and a message for people."""

    code = "internal_error"


class InputError(TiltgridError):
    """The file itself is at fault, so trying again cannot help."""

    code = "bad_input"


class UnavailableError(TiltgridError):
    """A server or download is away; the same work can succeed later."""

    code = "unavailable"


class NotFoundError(TiltgridError):
    """What a request names does not exist."""

    code = "not_found"


class ConflictError(TiltgridError):
    """The request is sound, but the present state forbids it."""

    code = "conflict"


class InvalidError(TiltgridError):
    """The request holds a value that cannot be used."""

    code = "invalid_request"


class ForbiddenError(TiltgridError):
    """The caller may not do this."""

    code = "forbidden"
