"""Writes the sheet and its index into the page's folder."""

import json

from foray.viewer.bundle import PAGE_FOLDER
from tools.sprites.sheet import sheet

image, boxes = sheet()
image.save(PAGE_FOLDER / "sprites.png", optimize=True)
(PAGE_FOLDER / "sprites.json").write_text(json.dumps(boxes, separators=(",", ":")) + "\n")
