"""tiltgrid beside what a user would assemble. See __main__.py."""
