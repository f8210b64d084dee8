from tiltgrid.models.bertgrid.stages import EncoderStage
from tiltgrid.models.served import respond, weights_and_device
from tiltgrid.models.shelf import Shelf
from tiltgrid.models.weights import encoder_name


class TritonPythonModel:
    def initialize(self, args):
        own, device = weights_and_device(args)
        self._shelf = Shelf(own, lambda weights: EncoderStage(weights, device), encoder_name)

    def execute(self, requests):
        return respond(self._shelf.stage, requests)
