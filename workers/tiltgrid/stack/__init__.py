"""The private servers that `tiltgrid serve` installs, runs and watches."""
