"""Draws the site's icon into static/img: an SVG for tabs, and PNGs for home screens.

.venv/bin/python -m scripts.draw_icons
"""

import shutil

from playwright.sync_api import sync_playwright

from scripts.draw_cards import GOLD, IMAGES, RANKS, SUITS, WHITE

RED = "#c21f2c"


def icon(*, corner: int, scale: float) -> str:
    blank = 'x="-21" y="-30" width="42" height="60" rx="6"'
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="-50 -50 100 100">'
        f'<rect x="-50" y="-50" width="100" height="100" rx="{corner}" fill="#1a5c44"/>'
        f'<g transform="scale({scale})"><rect {blank} fill="{GOLD}" transform="translate(-7 1)rotate(-14)"/>'
        f'<g transform="translate(6)rotate(8)"><rect {blank} fill="{WHITE}"/>'
        f'<path d="{RANKS["7"]}" transform="translate(-4 -6)scale(1.4)" fill="none" stroke="{RED}" '
        'stroke-width="4.4" stroke-linecap="round" stroke-linejoin="round"/>'
        f'<path d="{SUITS["H"]}" transform="translate(9 18)scale(.16)" fill="{RED}"/></g></g></svg>\n'
    )


def main() -> None:
    (IMAGES / "icon.svg").write_text(icon(corner=24, scale=1.15), encoding="utf-8")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        # Phones cut their own shape out of the square, so the cards keep to its middle.
        page.set_content(f'<body style="margin:0">{icon(corner=0, scale=0.92)}')
        for size in (192, 512):
            page.set_viewport_size({"width": size, "height": size})
            page.screenshot(path=IMAGES / f"icon-{size}.png")


if __name__ == "__main__":
    main()
