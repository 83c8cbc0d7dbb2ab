"""The programs' icon: rails running towards a signal at clear."""

from PIL import Image, ImageDraw

_DRAWN_AT = 512


def icon(size: int) -> Image.Image:
    image = Image.new("RGBA", (_DRAWN_AT, _DRAWN_AT))
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((8, 8, 504, 504), 104, "#141a22")
    for y, thickness in ((300, 14), (346, 20), (404, 28)):
        half = 52 + (y - 270) * 0.72
        pen.rectangle((256 - half, y, 256 + half, y + thickness), "#59636e")
    for side in (-1, 1):
        corners = ((24, 270), (44, 270), (176, 474), (120, 474))
        pen.polygon([(256 + side * x, y) for x, y in corners], "#ffc933")
    pen.ellipse((162, 50, 350, 238), "#1d4a36")
    pen.ellipse((186, 74, 326, 214), "#55d98a")
    return image.resize((size, size), Image.Resampling.LANCZOS)
