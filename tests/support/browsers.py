"""Real browsers for tests: `running("firefox")` starts one, and a `Visitor` uses it."""

from contextlib import contextmanager

from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By

from scripts.browser import BROWSERS, is_installed, start_browser
from tests.support.terminal import need

# Whether the whole of a node is in the window, and nothing lies over it.
_IS_IN_VIEW = """
const node = [...document.querySelectorAll(arguments[0])].at(-1);
const { left, top, bottom } = node.getBoundingClientRect();
const isOnTop = (y) => node.contains(document.elementFromPoint(left + 4, y));
return isOnTop(top + 2) && isOnTop(bottom - 2);
"""


@contextmanager
def running(name):
    need(" and ".join(BROWSERS[name]), is_installed(name))
    with start_browser(name) as browser:
        yield browser


class Visitor:
    """Someone at a browser, with any page open."""

    def __init__(self, browser):
        self.browser = browser
        self.run = browser.execute_script
        self._errors = []
        if browser.name == "firefox":
            self._handler = browser.script.add_javascript_error_handler(
                self._errors.append
            )

    def leave(self):
        self.browser.get("about:blank")
        if self.browser.name == "firefox":
            self.browser.script.remove_javascript_error_handler(self._handler)

    def visit(self, address):
        self.browser.get("about:blank")
        self.browser.get(address)

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])]"
        return self.run(f"{script}.map((node) => node.textContent)", selector)

    def text(self, selector):
        return " ".join(self.texts(selector))

    def sees(self, selector):
        """Whether the last node that matches can be seen without scrolling."""
        return self.run(_IS_IN_VIEW, selector)

    def type(self, *keys):
        ActionChains(self.browser, duration=0).send_keys(*keys).perform()

    def complaints(self):
        """The errors since the last call. Firefox gives only those of scripts."""
        if self.browser.name != "firefox":
            return [row["message"] for row in self.browser.get_log("browser")]
        found = [str(error) for error in self._errors]
        self._errors.clear()
        return found
