"""Where TILT's weights lie: our additions and adapters in the package, T5 in the hub's cache."""

from dataclasses import dataclass, replace
from pathlib import Path

from tiltgrid.models.weights import T5, BaseModel, Config

SHIPPED_TILT = Path(__file__).parent / "shipped"
TILT_FILE = "tilt.safetensors"


@dataclass(frozen=True, kw_only=True)
class TiltConfig(Config):
    network = "TILT"

    name: str = "tilt"
    base: str = T5.name
    revision: str = T5.revision
    rank: int = 32
    spatial: bool = True
    image: bool = True

    @property
    def base_model(self) -> BaseModel:
        return BaseModel(self.base, self.revision, T5.variable)

    def on_base(self, model: str) -> "TiltConfig":
        """`model` is a name on the hub. It is pinned to the commit that it has today."""
        snapshot = BaseModel(model, "main", T5.variable).folder()
        is_hubs = snapshot.parent.name == "snapshots"
        return replace(self, base=model, revision=snapshot.name if is_hubs else "main")
