"""Every setting, read from TILTGRID_* variables. docs/settings.md describes each."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import platformdirs
from pydantic import (
    AfterValidator,
    Field,
    FilePath,
    HttpUrl,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationError,
    ValidationInfo,
    field_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from tiltgrid.document.errors import TiltgridError
from tiltgrid.document.limits import Limits
from tiltgrid.home import home_folder

PREFIX = "TILTGRID_"

Folder = Annotated[Path, AfterValidator(lambda path: path.expanduser().resolve())]
_BUCKET = "[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]"
Bucket = Annotated[str, Field(pattern=f"^{_BUCKET}$")]
Place = Annotated[str, Field(pattern=f"^{_BUCKET}(/.*)?$")]


class SettingsError(TiltgridError):
    code = "bad_settings"


def _cache_folder() -> Path:
    # Under root, Postgres runs as nobody, who cannot reach programs in root's home.
    shared = os.geteuid() == 0
    return (platformdirs.site_cache_path if shared else platformdirs.user_cache_path)("tiltgrid")


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def model_environment() -> dict[str, str]:
    """Variables for a process that reads documents or runs models: one thread, and no secrets."""
    secrets = {PREFIX + name for name in ("API_KEY", "DATABASE_URL", "REDIS_URL", "S3_SECRET_KEY")}
    kept = {name: value for name, value in os.environ.items() if name not in secrets}
    libraries = ("OMP", "MKL", "OPENBLAS", "RAYON")
    return kept | {f"{library}_NUM_THREADS": "1" for library in libraries}


class Variables(BaseSettings):
    model_config = SettingsConfigDict(env_ignore_empty=True, frozen=True)

    @classmethod
    def load(cls, **overrides: Any) -> Self:
        try:
            return cls(**overrides)
        except ValidationError as error:
            prefix = cls.model_config["env_prefix"]
            # Pydantic's own message repeats the value, which may be a secret.
            faults = (
                f"{prefix}{'_'.join(map(str, fault['loc'])).upper()}: {fault['msg']}"
                for fault in error.errors()
            )
            raise SettingsError("; ".join(faults)) from None


class Settings(Variables):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_nested_delimiter="_",
        env_nested_max_split=1,
    )

    home: Folder = Field(default_factory=home_folder)
    cache: Folder = Field(default_factory=_cache_folder)
    host: str = "127.0.0.1"
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    database_url: SecretStr | None = None
    redis_url: SecretStr | None = None
    s3_url: HttpUrl | None = None
    s3_access_key: str | None = None
    s3_secret_key: SecretStr | None = None
    s3_region: str | None = None
    bucket: Bucket = "tiltgrid"
    source_buckets: Annotated[tuple[Bucket, ...], NoDecode] = ()
    watch: Annotated[tuple[Place, ...], NoDecode] = ()
    triton_url: Annotated[str, Field(pattern=r"^(grpcs://)?[^/]+:\d+$")] | None = None
    ca_file: Annotated[FilePath, AfterValidator(Path.absolute)] | None = None

    weights: Folder | None = None
    base_model: Folder | None = None
    tilt_weights: Folder | None = None
    tilt_base_model: Folder | None = None
    second_opinion: bool = True
    bfloat16: Literal["0", "1"] = "1"
    int8: Literal["0", "1"] = "1"
    workers: PositiveInt = Field(default_factory=_cores)
    triton_instances: PositiveInt | None = None
    triton_seconds: PositiveFloat = 60
    job_memory_mb: PositiveInt = 3000
    max_queued: PositiveInt = 100_000
    retention_days: Annotated[float, Field(gt=0, le=36_500)] | None = None
    lease_seconds: PositiveFloat = 15
    hung_seconds: PositiveFloat = 15
    drain_seconds: Annotated[float, Field(ge=0)] = 10
    limits: Limits = Limits()

    @field_validator("source_buckets", mode="before")
    @classmethod
    def _split(cls, names: Any) -> Any:
        return names.replace(",", " ").split() if isinstance(names, str) else names

    @field_validator("watch", mode="before")
    @classmethod
    def _split_at_commas(cls, places: Any) -> Any:
        return [place.strip() for place in places.split(",")] if isinstance(places, str) else places

    @field_validator("source_buckets", "watch")
    @classmethod
    def _not_our_own(cls, places: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        if info.data.get("bucket") in {place.partition("/")[0] for place in places}:
            raise ValueError("the bucket of the originals cannot be a source of jobs")
        return places

    @field_validator("limits")
    @classmethod
    def _positive(cls, limits: Limits) -> Limits:
        for name, value in asdict(limits).items():
            if not value > 0:
                raise ValueError(f"{name} must be greater than 0")
        return limits

    @field_validator("weights", "base_model", "tilt_weights", "tilt_base_model")
    @classmethod
    def _exists(cls, folder: Path | None) -> Path | None:
        if folder and not folder.is_dir():
            raise ValueError(f"{folder} is not a folder")
        return folder

    def variables(self) -> dict[str, str]:
        """The variables that give a child process these same settings."""
        values = dict(self)
        values |= {f"limits_{name}": value for name, value in asdict(values.pop("limits")).items()}
        values |= {name: ",".join(values[name]) for name in ("source_buckets", "watch")}
        return {PREFIX + name.upper(): _text(value) for name, value in values.items()}

    def required(self, name: str) -> str:
        """The text of a setting that a single role cannot do without."""
        if text := _text(getattr(self, name)):
            return text
        raise SettingsError(
            f"{PREFIX}{name.upper()} is not set; only `tiltgrid serve` starts its own servers"
        )


def _text(value: object) -> str:
    if isinstance(value, SecretStr):
        return value.get_secret_value()
    return "" if value is None else str(value)
