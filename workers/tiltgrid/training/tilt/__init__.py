"""Training TILT."""
