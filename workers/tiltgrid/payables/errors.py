"""Why a bill cannot be found, changed or erased."""

from tiltgrid.document.errors import TiltgridError


class NotBookedError(TiltgridError):
    """The ERP has yet to take a bill that was to be erased."""

    code = "not_booked"
    status = 409
