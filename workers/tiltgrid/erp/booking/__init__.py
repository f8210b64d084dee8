"""A bill as an ERP books it: net items by tax rate, which add up exactly to the printed total."""

from tiltgrid.erp.booking.bookings import itemised, summarised
from tiltgrid.erp.booking.entries import Booking, Item, Levy, Tax, UnbookableError

__all__ = ["Booking", "Item", "Levy", "Tax", "UnbookableError", "itemised", "summarised"]
