"""TILT: a T5 that sees where words lie on the page, and the page itself."""
