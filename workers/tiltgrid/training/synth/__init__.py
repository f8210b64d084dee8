"""Made-up bills whose words carry their labels."""

from tiltgrid.training.synth.generator import generate

__all__ = ["generate"]
