"""A person at a browser."""

import os
import shutil

from django.conf import settings
from django.test import Client
from playwright.sync_api import expect

PHONE, SIDEWAYS, TABLET, DESKTOP = (360, 640), (640, 360), (768, 1024), (1280, 800)
SIZES = {"phone": PHONE, "sideways": SIDEWAYS, "tablet": TABLET, "desktop": DESKTOP}
CHOICES = "#bids [aria-disabled=false], #hand [aria-disabled=false]"

# The table reads its pace from these properties.
_SET_PACE = """document.addEventListener("readystatechange", () => {
  for (const [name, value] of Object.entries(%s)) document.body.style.setProperty(`--pace-${name}`, value);
});"""
HURRIED = {"beat": 1, "flight": 1, "trick": 1, "summary": 1}


def launch(playwright):
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    return playwright.chromium.launch(executable_path=path, args=quiet)


def allow_orm_beside_playwright():
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"


class Person:
    def __init__(self, browser, site, *, user=None, size=DESKTOP, touch=False, pace=HURRIED, **options):
        viewport = {"width": size[0], "height": size[1]}
        options = {"reduced_motion": "reduce", "service_workers": "block", **options}
        self.context = browser.new_context(base_url=site, viewport=viewport, has_touch=touch, **options)
        self.context.add_init_script(_SET_PACE % (pace or {}))
        if user:
            client = Client()
            client.force_login(user)
            name = settings.SESSION_COOKIE_NAME
            self.context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": site}])
        self.errors = []
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        self.page.on("dialog", lambda question: question.accept())

    def visit(self, path):
        self.page.goto(path)
        return self

    def sit(self, code):
        self.visit(f"/games/{code}/")
        expect(self.page.locator("#stage[data-step]")).to_be_visible()
        return self

    def resize(self, size):
        self.page.set_viewport_size({"width": size[0], "height": size[1]})

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    def sees(self, text):
        expect(self.page.get_by_text(text).locator("visible=true").first).to_be_visible()

    def reaches(self, step):
        expect(self.page.locator("#stage")).to_have_attribute("data-step", str(step))

    def card(self, card):
        return self.page.locator(f'#hand [data-card="{card}"]')

    def choice(self):
        return self.page.locator(CHOICES).first

    def from_menu(self, name):
        self.button("Menu").click()
        self.page.locator("#menu").get_by_text(name).click()
