"""The connector's settings. docs/tryton.md describes each."""

from pydantic import HttpUrl, PositiveFloat, SecretStr
from pydantic_settings import SettingsConfigDict

from tiltgrid.settings import PREFIX, Variables


class TrytonSettings(Variables):
    model_config = SettingsConfigDict(env_prefix=f"{PREFIX}TRYTON_")

    url: HttpUrl
    database: str
    user: str
    password: SecretStr
    account: str | None = None
    seconds: PositiveFloat = 60
