"""Bytes to pages of words with boxes, or to an e-invoice."""
