from tiltgrid.models import archive
from tiltgrid.models.bertgrid.stages import GridStage
from tiltgrid.models.served import named, respond, weights_and_device
from tiltgrid.models.shelf import Shelf
from tiltgrid.models.weights import ModelConfig


class TritonPythonModel:
    def initialize(self, args):
        own, self._device = weights_and_device(args)
        self._shelf = Shelf(own, self._load, lambda w: archive.digest(archive.packed(w)))

    def execute(self, requests):
        return respond(self._shelf.stage, requests)

    def _load(self, weights):
        return named(GridStage(weights, self._device), ModelConfig.load(weights).name)
