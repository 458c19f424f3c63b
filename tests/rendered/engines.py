"""Firefox and WebKit, driven by Selenium, since Playwright cannot drive a system's own copies."""

import contextlib
import os
import shutil
import subprocess
from pathlib import Path

from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from selenium.webdriver.webkitgtk.service import Service as WebKitService

PATIENCE = 60  # seconds; it only ends a test that has already failed
CALLS_HOME = (
    "app.normandy.enabled",
    "app.update.auto",
    "datareporting.policy.dataSubmissionEnabled",
    "network.captive-portal-service.enabled",
    "network.connectivity-service.enabled",
    "toolkit.telemetry.enabled",
)


def program(name):
    return shutil.which(name) or _missing(name)


def _missing(name):
    raise FileNotFoundError(f"{name} is not installed: see .ci/run")


@contextlib.contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    options.add_argument("-headless")
    for preference in CALLS_HOME:
        options.set_preference(preference, False)
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@contextlib.contextmanager
def webkit():
    options = webdriver.WebKitGTKOptions()
    found = Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")
    options.binary_location = str(next(found, None) or _missing("MiniBrowser"))
    options.add_argument("--automation")
    with _virtual_screen() as display:
        service = WebKitService(program("WebKitWebDriver"), env=os.environ | {"DISPLAY": display})
        with webdriver.WebKitGTK(options=options, service=service) as driver:
            yield driver


@contextlib.contextmanager
def _virtual_screen():
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1600x1200x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


# Selenium clicks a place, and the page may still move after a resize or a scroll.
_CENTRE = """const [element, done] = arguments;
let last;
(function settle() {
  element.scrollIntoView({block: "center"});
  const place = JSON.stringify([element.getBoundingClientRect(), innerWidth, innerHeight, scrollY]);
  if (place === last) return done();
  last = place;
  setTimeout(settle, 150);
})();"""


class Reader:
    """Finds things as a reader does, by their role and the words on them."""

    def __init__(self, driver, site):
        self.driver = driver
        self.site = site

    def open(self, url):
        self.driver.get(self.site + url)

    def find(self, path):
        def first_shown(driver):
            found = driver.find_elements(By.XPATH, path)
            return next((element for element in found if element.is_displayed()), None)

        wait = WebDriverWait(self.driver, PATIENCE, 0.05, [StaleElementReferenceException])
        element = wait.until(first_shown, f"nothing shown matches {path}")
        # At the top of the window, it would be under the header.
        self.driver.execute_async_script(_CENTRE, element)
        return element

    def sees(self, words, within=""):
        return self.find(f'{within or "//article"}//*[contains(normalize-space(), "{words}")]')

    def press(self, words, within=""):
        control = "*[self::button or self::a]"
        self.find(f'{within or "//article"}//{control}[contains(., "{words}")]').click()

    def field(self, label, within=""):
        control = "*[self::input or self::select]"
        return self.find(f'{within}//label[contains(., "{label}")]//{control}')

    def choose(self, label, words):
        self.field(label).find_element(By.XPATH, f'.//option[contains(., "{words}")]').click()

    def upload(self, file):
        self.find("//input[@type='file']").send_keys(str(file))
