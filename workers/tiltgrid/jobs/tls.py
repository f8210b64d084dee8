"""The servers' URLs, with what their clients need to check a certificate."""

from urllib.parse import parse_qsl, quote, urlencode

from tiltgrid.settings import Settings


def database_url(settings: Settings) -> str:
    url = settings.required("database_url")
    # Under libpq's default, `prefer`, a certificate that fails the check would mean plain text.
    if settings.ca_file and _options(url).get("sslmode") in ("require", "verify-ca", "verify-full"):
        return _with_defaults(url, sslrootcert=str(settings.ca_file))
    return url


def redis_url(settings: Settings) -> str:
    url = settings.required("redis_url")
    if not url.startswith("rediss://"):
        return url
    authority = {"ssl_ca_certs": str(settings.ca_file)} if settings.ca_file else {}
    # Left to itself, Celery accepts any certificate.
    return _with_defaults(url, ssl_cert_reqs="required", ssl_check_hostname="true", **authority)


def _options(url: str) -> dict[str, str]:
    return dict(parse_qsl(url.partition("?")[2]))


def _with_defaults(url: str, **defaults: str) -> str:
    return f"{url.partition('?')[0]}?{urlencode(defaults | _options(url), quote_via=quote)}"
