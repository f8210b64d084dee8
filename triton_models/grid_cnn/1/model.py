import numpy as np

from tiltgrid.models.bertgrid.stages import GridStage
from tiltgrid.models.served import respond, weights_and_device
from tiltgrid.models.weights import ModelConfig


class TritonPythonModel:
    def initialize(self, args):
        weights, device = weights_and_device(args)
        self._stage = GridStage(weights, device)
        self._name = np.array([ModelConfig.load(weights).name.encode()], dtype=object)

    def execute(self, requests):
        return respond(self._stage, requests, {"model": self._name})
