"""A person at the web page."""

from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

from tests.served import eventually

KEYS = {
    "approve": (Keys.ENTER, Keys.CONTROL),
    "save": ("s", Keys.CONTROL),
    "reject": ("r", Keys.ALT),
    "skip": (Keys.DOWN, Keys.ALT),
}


class Clerk:
    def __init__(self, driver, url):
        self.driver, self.url = driver, url

    def open(self, place=""):
        self.driver.get("about:blank")
        self.driver.get(f"{self.url}/#/{place}")

    def sign_in(self, key, place=""):
        self.driver.get(f"{self.url}/v1/queue")  # Cookies are deleted only where they apply.
        self.driver.delete_all_cookies()
        self.open(place)
        self.give_key(key)
        self.find("main > *")
        return self

    def give_key(self, key):
        self.find("[name=key]").send_keys(key, Keys.ENTER)

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def until(self, condition):
        def settled():
            try:
                return condition()
            except StaleElementReferenceException:
                return None

        return eventually(settled, 90, pause=0.1)

    def find(self, selector):
        return self.until(lambda: next(filter(_is_shown, self.all(selector)), None))

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((one) => one.innerText)"
        return self.driver.execute_script(script, selector)

    def sees(self, text, within="body"):
        return self.until(lambda: any(text in one for one in self.texts(within)))

    def click(self, selector):
        self.until(lambda: self.find(selector).click() or True)

    def press(self, keys, holding=None):
        chain = ActionChains(self.driver)
        if holding:
            chain.key_down(holding).send_keys(keys).key_up(holding).perform()
        else:
            chain.send_keys(keys).perform()

    def do(self, action):
        """By its keys, if it has any."""
        self.reasons()
        button = self.find(f"button.{action}:enabled")
        self.press(*KEYS[action]) if action in KEYS else button.click()

    def upload(self, path):
        self.find(".drop").find_element(By.TAG_NAME, "input").send_keys(str(path))

    def input(self, name, row=0):
        return self.until(lambda: self.all(f"[name='{name}']")[row:])[0]

    def value(self, name, row=0):
        return self.until(lambda: [self.input(name, row).get_property("value")])[0]

    def type(self, name, text, row=0):
        self.input(name, row).click()
        self.press("a", Keys.CONTROL)
        self.press(text)

    def reasons(self):
        """Their codes, once the service has checked what was typed."""
        self.find(".review[aria-busy=false]")
        return {one.get_attribute("data-code") for one in self.all(".reasons [data-code]")}

    def at_bill(self, document_id):
        return self.find(f".review[data-id='{document_id}']")

    def pick(self, first, last=None, page=1, adding=False):
        """Clicks the middle of a box on the page, or drags from there to that of `last`."""
        element = self.find(f".page.loaded[data-page='{page}']")
        script = """
            const [page, boxes] = arguments;
            const middle = ([x0, y0, x1, y1]) => {
              const { left, top, width, height } = page.getBoundingClientRect();
              return [left + width * (x0 + x1) / 2, top + height * (y0 + y1) / 2].map(Math.round);
            };
            page.closest(".scroll").scrollBy(0, middle(boxes[0])[1] - 300);
            return boxes.map(middle);
        """
        start, end = self.driver.execute_script(script, element, [first, last or first])
        if adding:
            ActionChains(self.driver).key_down(Keys.SHIFT).perform()
        chain = ActionChains(self.driver, duration=0)
        pointer = chain.w3c_actions.pointer_action
        pointer.move_to_location(*start).pointer_down().move_to_location(*end).pointer_up()
        chain.perform()
        chain.reset_actions()


def _is_shown(element):
    return element.is_displayed()
