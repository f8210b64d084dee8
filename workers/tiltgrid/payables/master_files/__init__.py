"""Master data from CSV and XLSX files, as ERPs and spreadsheets save them."""

from tiltgrid.payables.master_files.reader import read
from tiltgrid.payables.master_files.records import MasterDataError
from tiltgrid.payables.master_files.sheets import MOST_MB

__all__ = ["MOST_MB", "MasterDataError", "read"]
