from tiltgrid.models.bertgrid.stages import EncoderStage
from tiltgrid.models.served import respond, weights_and_device


class TritonPythonModel:
    def initialize(self, args):
        self._stage = EncoderStage(*weights_and_device(args))

    def execute(self, requests):
        return respond(self._stage, requests)
