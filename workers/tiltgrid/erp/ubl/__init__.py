"""A payable as a UBL 2.1 invoice or credit note that follows EN 16931."""

from tiltgrid.erp.ubl.invoice import write
from tiltgrid.erp.ubl.lacks import IncompleteBillError

__all__ = ["IncompleteBillError", "write"]
