"""PDF pages: the text layer where a person sees it, and OCR for whatever else is printed."""

import logging

# pdfminer warns of each flaw that it steps over; what it misses, OCR reads.
logging.getLogger("pdfminer").setLevel(logging.CRITICAL)
