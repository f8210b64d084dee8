"""Made-up business documents of many kinds, with questions whose answers are tagged."""

from tiltgrid.training.synth.forms.asked import Asked, Form
from tiltgrid.training.synth.forms.compose import compose_form

__all__ = ["Asked", "Form", "compose_form"]
