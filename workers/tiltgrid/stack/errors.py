"""Why the stack does not come up."""

from tiltgrid.document.errors import TiltgridError


class StackError(TiltgridError):
    code = "stack_failed"
