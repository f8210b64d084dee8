"""Master data from CSV and XLSX files, as ERPs and spreadsheets save them."""
