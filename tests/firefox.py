"""A real, headless Firefox from conda-forge, which can reach this machine only."""

import os
import socket
from contextlib import contextmanager
from zlib import crc32

from selenium.webdriver import Firefox, FirefoxOptions, FirefoxService

from tiltgrid.settings import Settings
from tiltgrid.stack.downloads import conda, once

# The package of Firefox names none of the libraries that it needs.
PACKAGES = ("firefox 157.*", "geckodriver 0.37.*", "gtk3", "alsa-lib", "dbus", "xorg-libxtst")
_PREFERENCES = {
    "network.proxy.type": 1,
    "network.proxy.failover_direct": False,
    "network.proxy.allow_bypass": False,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "toolkit.telemetry.enabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "ui.prefersReducedMotion": 1,
}


def installed():
    folder = Settings().cache / f"firefox-{crc32(repr(PACKAGES).encode()):08x}"
    return once(folder, "Firefox", lambda to: conda(to, *PACKAGES))


@contextmanager
def firefox():
    folder = installed()
    options = FirefoxOptions()
    options.binary_location = str(folder / "bin/FirefoxApp/firefox")
    options.add_argument("-headless")
    variables = {
        "LD_LIBRARY_PATH": str(folder / "lib"),
        "FONTCONFIG_PATH": str(folder / "etc/fonts"),
        "MOZ_CRASHREPORTER_DISABLE": "1",
    }
    # With both paths given, Selenium does not run its manager, which downloads and reports.
    service = FirefoxService(str(folder / "bin/geckodriver"), env=os.environ | variables)
    # All but loopback goes to this proxy, which never listens.
    with socket.socket() as nowhere:
        nowhere.bind(("127.0.0.1", 0))
        preferences = dict(_PREFERENCES)
        for scheme in ("http", "ssl"):
            preferences[f"network.proxy.{scheme}"] = "127.0.0.1"
            preferences[f"network.proxy.{scheme}_port"] = nowhere.getsockname()[1]
        for name, value in preferences.items():
            options.set_preference(name, value)
        with Firefox(options, service) as driver:
            driver.set_window_size(1440, 980)
            yield driver
