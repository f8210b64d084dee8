"""Questions to TILT, and its answers as typed values."""
