"""The connector's settings. docs/tryton.md describes each."""

from typing import Self

from pydantic import HttpUrl, PositiveFloat, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from tiltgrid.settings import PREFIX, SettingsError

_PREFIX = f"{PREFIX}TRYTON_"


class TrytonSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=_PREFIX, env_ignore_empty=True, frozen=True)

    url: HttpUrl
    database: str
    user: str
    password: SecretStr
    account: str | None = None
    seconds: PositiveFloat = 60

    @classmethod
    def load(cls) -> Self:
        try:
            return cls()  # type: ignore[call-arg]
        except ValidationError as error:
            faults = (
                f"{_PREFIX}{str(one['loc'][0]).upper()}: {one['msg']}" for one in error.errors()
            )
            raise SettingsError("; ".join(faults)) from None
