"""E-invoices: UBL, CII and ZUGFeRD 1."""

from tiltgrid.reading.einvoice.invoice import parse
from tiltgrid.reading.einvoice.tree import BrokenEinvoiceError

__all__ = ["BrokenEinvoiceError", "parse"]
