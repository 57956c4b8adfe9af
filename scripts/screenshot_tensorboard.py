"""Serve the demo's logs on loopback, check each tab in headless Chromium, and save a picture of the four.

pip install playwright    # and have `chromium` on PATH
python scripts/screenshot_tensorboard.py runs/digits docs/tensorboard.png
"""

import io
import shutil
import sys

from PIL import Image
from playwright.sync_api import sync_playwright
from tensorboard import program

WIDTH, HEIGHT = 900, 560
TABS = {
    "scalars": "tf-scalar-card svg path",
    "images": "tf-image-loader img[src]",
    "histograms": "tf-histogram-loader svg path",
    "graphs": "tf-graph-scene g.node[data-name='DigitNet']",
}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def main(log_dir, picture):
    server = program.TensorBoard()
    server.configure(logdir=log_dir, host="127.0.0.1", port=0, load_fast="false")
    url = server.launch()
    sheet = Image.new("RGB", (2 * WIDTH, 2 * HEIGHT))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        for index, (tab, content) in enumerate(TABS.items()):
            page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
            page.goto(f"{url}#{tab}")
            page.wait_for_selector(content, state="attached")
            if tab == "graphs":
                page.locator(content).first.dblclick()
                page.wait_for_selector("g.node[data-name='DigitNet/features']", state="attached")
                page.wait_for_timeout(1000)
                page.get_by_text("Fit to screen").click()
            page.wait_for_timeout(1500)
            sheet.paste(Image.open(io.BytesIO(page.screenshot())), (index % 2 * WIDTH, index // 2 * HEIGHT))
            print(f"{tab}: shown")
    sheet.save(picture, optimize=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
