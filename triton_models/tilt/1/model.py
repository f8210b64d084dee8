import os
from functools import cached_property
from pathlib import Path

from tiltgrid.models.loading import uncollected
from tiltgrid.models.served import device_of, named, respond
from tiltgrid.models.tilt.tensors import NO_REPLIES, unpack
from tiltgrid.models.tilt.weights import SHIPPED_TILT, TiltConfig


class TritonPythonModel:
    def initialize(self, args):
        self._weights = Path(os.environ.get("TILTGRID_TILT_WEIGHTS") or SHIPPED_TILT)
        self._device = device_of(args)
        config = TiltConfig.load(self._weights)
        config.base_model.folder()
        self._idle = named(lambda probes: [NO_REPLIES for _ in probes], config.name)

    def execute(self, requests):
        return respond(lambda request: self._stage if unpack(request)[1] else self._idle, requests)

    @cached_property
    @uncollected()
    def _stage(self):
        """Loaded for the first question, so that a server that gets none starts fast and small."""
        from tiltgrid.models.tilt.stage import TiltStage

        stage = TiltStage(self._weights, self._device)
        return named(stage, stage.model)
