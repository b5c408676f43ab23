"""Debian's Chromium and Firefox, headless and driven by selenium.

Each browser and its driver are found on PATH and named to selenium, so that it
downloads nothing. For example:

    with start_browser("firefox") as browser:
        pose_as(browser, PHONE)
        browser.get(address)
"""

import os
import shutil
from typing import NamedTuple

from selenium.webdriver import (
    Chrome,
    ChromeOptions,
    ChromeService,
    Firefox,
    FirefoxOptions,
    FirefoxService,
)

Browser = Chrome | Firefox
DESKTOP = (1280, 760)
PHONE = (390, 844)


class Programs(NamedTuple):
    browser: str
    driver: str


BROWSERS = {
    "chromium": Programs("chromium", "chromedriver"),
    "firefox": Programs("firefox-esr", "geckodriver"),
}
_CHROMIUM_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)
# geckodriver itself turns off updates, telemetry and most other background traffic.
_FIREFOX_PREFERENCES: dict[str, bool | int | str] = {
    "network.dns.disabled": True,  # so name a test's server 127.0.0.1
    "network.trr.mode": 5,  # no DNS over HTTPS either
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "ui.prefersReducedMotion": 1,
}


def is_installed(name: str = "chromium") -> bool:
    return all(map(shutil.which, BROWSERS[name]))


def _start_chromium(program: str, driver: str) -> Chrome:
    options = ChromeOptions()
    options.binary_location = program
    for flag in _CHROMIUM_FLAGS:
        options.add_argument(flag)
    if os.getuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return Chrome(options=options, service=ChromeService(driver))


def _start_firefox(program: str, driver: str) -> Firefox:
    options = FirefoxOptions()
    options.binary_location = program
    options.add_argument("--headless")
    options.enable_bidi = True
    for name, value in _FIREFOX_PREFERENCES.items():
        options.set_preference(name, value)
    return Firefox(options=options, service=FirefoxService(driver))


def start_browser(name: str = "chromium") -> Browser:
    program, driver = (shutil.which(each) or each for each in BROWSERS[name])
    start = _start_firefox if name == "firefox" else _start_chromium
    return start(program, driver)


def pose_as(
    browser: Browser,
    size: tuple[int, int] = DESKTOP,
    scheme: str = "light",
    motion: str = "reduce",
) -> None:
    """Sets the size of the window. Only Chromium takes `scheme` and `motion`."""
    width, height = size
    if isinstance(browser, Firefox):
        browser.browsing_context.set_viewport(
            context=browser.current_window_handle,
            viewport={"width": width, "height": height},
        )
        return
    device = {
        "width": width,
        "height": height,
        "deviceScaleFactor": 1,
        "mobile": size == PHONE,
    }
    wishes = [
        {"name": "prefers-color-scheme", "value": scheme},
        {"name": "prefers-reduced-motion", "value": motion},
    ]
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", device)
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": wishes})
