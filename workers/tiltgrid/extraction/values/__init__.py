"""Printed text to typed values, read by the conventions of the document."""
