"""Why a bill cannot be found, changed or erased."""

from tiltgrid.document.errors import ConflictError, InvalidError, NotFoundError


class UnknownDocumentError(NotFoundError):
    code = "unknown_document"


class StaleRevisionError(ConflictError):
    """Someone else has changed the bill since the caller read it."""

    code = "stale_revision"


class WrongStateError(ConflictError):
    code = "wrong_state"


class UnconfirmedError(ConflictError):
    """An approval must name a reason that could cost money."""

    code = "confirmation_required"


class IncompleteError(InvalidError):
    code = "bill_incomplete"


class BadValueError(InvalidError):
    code = "bad_value"


class NotBookedError(ConflictError):
    """The ERP has yet to take a bill that was to be erased."""

    code = "not_booked"
