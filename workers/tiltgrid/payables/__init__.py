"""From an extracted bill to one that may be booked: its revisions, checks and review."""
