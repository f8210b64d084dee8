"""Where weights lie: ours in the package, the base model in the hub's cache."""

import json
import os
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import ClassVar, Literal, Self, get_args

from tiltgrid.document.errors import InvalidError, UnavailableError

SHIPPED = Path(__file__).parent / "shipped"
NETWORK_FILE = "grid.safetensors"
CONFIG_FILE = "config.json"
ADAPTERS = "adapters"
ADAPTER_FILE = "adapter_model.safetensors"

BASE_MODEL = "microsoft/layoutlm-base-uncased"
BASE_REVISION = "30e3cdd39c11f09757b0fcf7598533d05052acef"
_BASE_FILES = ("config.json", "tokenizer.json", "model.safetensors")

Input = Literal["chargrid", "wordgrid", "c+wordgrid", "bertgrid", "c+bertgrid"]


class WeightsError(InvalidError):
    code = "bad_weights"


@dataclass(frozen=True)
class Config:
    """What a folder of weights says of them."""

    network: ClassVar[str]

    @classmethod
    def load(cls, weights: Path) -> Self:
        try:
            return cls(**json.loads((weights / CONFIG_FILE).read_bytes()))
        except (OSError, ValueError, TypeError) as error:
            raise WeightsError(f"{weights} holds no weights of {cls.network}: {error}") from error

    def save(self, weights: Path) -> None:
        (weights / CONFIG_FILE).write_text(json.dumps(asdict(self), indent=2) + "\n")


@dataclass(frozen=True, kw_only=True)
class ModelConfig(Config):
    network = "BERTgrid"

    name: str = "bertgrid-1"
    input: Input = "c+bertgrid"
    encoder_layers: int = 4
    token_width: int = 128
    attention_layers: int = 6
    grid_widths: tuple[int, int, int] = (64, 128, 160)
    grid_columns: int = 32
    hash_buckets: int = 32768
    # For each group of values, the slope and offset that turn raw log odds into true ones.
    calibration: dict[str, list[float]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.input not in get_args(Input):
            raise ValueError(f"the input {self.input!r} is not known")

    @property
    def reads_characters(self) -> bool:
        return self.input.startswith("c")

    @property
    def reads_words(self) -> bool:
        return self.input.endswith("wordgrid")

    @property
    def reads_bert(self) -> bool:
        return self.input.endswith("bertgrid")


def adapters_in(weights: Path) -> Path | None:
    return weights / ADAPTERS if (weights / ADAPTERS).is_dir() else None


def encoder_name(weights: Path) -> str:
    """The same for all weights whose encoders give the same vectors."""
    config = ModelConfig.load(weights)
    name = f"{BASE_REVISION[:8]}-{config.encoder_layers if config.reads_bert else 0}"
    if adapters := adapters_in(weights):
        name += "-" + sha256((adapters / ADAPTER_FILE).read_bytes()).hexdigest()[:16]
    return name


@dataclass(frozen=True)
class BaseModel:
    name: str
    revision: str
    variable: str
    files: tuple[str, ...] = _BASE_FILES

    def folder(self) -> Path:
        """The folder that `variable` names, or else the hub's copy, downloaded once."""
        if folder := os.environ.get(self.variable):
            return Path(folder)
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        # Even for a cached file, hf_hub_download calls the hub, to make its telemetry's headers.
        cached = [try_to_load_from_cache(self.name, f, revision=self.revision) for f in self.files]
        if all(isinstance(path, str) for path in cached):
            return Path(str(cached[0])).parent
        try:
            paths = [hf_hub_download(self.name, f, revision=self.revision) for f in self.files]
        except Exception as error:
            raise UnavailableError(
                f"{self.name} could not be downloaded ({error}). "
                f"Set {self.variable} to a folder that holds it."
            ) from error
        return Path(paths[0]).parent


LAYOUTLM = BaseModel(BASE_MODEL, BASE_REVISION, "TILTGRID_BASE_MODEL")
T5 = BaseModel(
    "google/flan-t5-small", "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab", "TILTGRID_TILT_BASE_MODEL"
)
# All that `tiltgrid prepare` fetches, and so all that the images hold.
BASE_MODELS = (LAYOUTLM, T5)
base_model_folder = LAYOUTLM.folder
