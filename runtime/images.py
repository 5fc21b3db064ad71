"""Taking in an image: turned upright, scaled to what a game needs, and stripped of its metadata."""

import io
from pathlib import Path
from xml.etree import ElementTree

from PIL import Image, ImageOps

from playproof.contracts.assets import ImageFile
from playproof.contracts.errors import BadInput

MAX_UPLOAD_BYTES = 10_000_000
MAX_PIXELS = 120_000_000
MAX_SVG_BYTES = 200_000
# The longest side, and the bytes allowed, so that several fit in one bundle.
SPRITE = (256, 16_000)
BACKDROP = (1024, 70_000)
UPLOAD = (1024, 400_000)  # still large: it is fitted again once the game says what it is for
THUMBNAIL = (320, 180)
_SVG = "{http://www.w3.org/2000/svg}svg"


def _svg(data: bytes, name: str) -> ImageFile:
    """It is only ever shown as an image, where a browser runs none of its scripts and loads none of its links."""
    if len(data) > MAX_SVG_BYTES:
        raise BadInput("bad_image", f"{name} is an SVG of over {MAX_SVG_BYTES // 1000} KB: export it as a PNG.")
    try:
        is_svg = ElementTree.fromstring(data).tag == _SVG
    except (ElementTree.ParseError, ValueError, LookupError):
        is_svg = False
    if not is_svg:
        raise BadInput("bad_image", f"{name} is not well-formed SVG with its xmlns, so a browser would not show it.")
    return ImageFile(suffix="svg", data=data)


def fitted(data: bytes, name: str, size: tuple[int, int]) -> ImageFile:
    if data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        return _svg(data, name)
    side, budget = size
    try:
        with Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "WEBP"]) as opened:
            if opened.width * opened.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            opened.draft("RGB", (side, side))
            upright = ImageOps.exif_transpose(opened)
            deep = upright.mode.startswith("I")  # 16-bit grey, which a plain conversion turns white
            image = (upright.point(lambda level: level / 257) if deep else upright).convert("RGBA")
    except Image.DecompressionBombError:
        raise BadInput("bad_image", f"{name} has over {MAX_PIXELS // 10**6} megapixels.") from None
    except (OSError, SyntaxError, ValueError):
        raise BadInput("bad_image", f"{name} is not a whole PNG, JPEG, WebP or SVG image.") from None
    if size == SPRITE:
        image = image.crop(image.getbbox())
        if (times := side // max(image.size)) > 1:  # pixel art stays crisp
            image = image.resize((image.width * times, image.height * times), Image.Resampling.NEAREST)
    while True:
        image.thumbnail((side, side))
        image.save(packed := io.BytesIO(), "WEBP", quality=80)
        if packed.tell() <= budget:
            return ImageFile(suffix="webp", data=packed.getvalue())
        side = side * 4 // 5


def thumbnail(screenshot: bytes) -> bytes:
    with Image.open(io.BytesIO(screenshot)) as image:
        image.thumbnail(THUMBNAIL, reducing_gap=1)
        image.save(packed := io.BytesIO(), "WEBP", quality=60, method=2)
    return packed.getvalue()


def file_bytes(path: Path) -> bytes:
    if not path.is_file():
        raise BadInput("bad_image", f"There is no image file at {path}.")
    if path.stat().st_size > MAX_UPLOAD_BYTES:
        raise BadInput("upload_too_large", f"{path} is over the limit of {MAX_UPLOAD_BYTES // 10**6} MB for an image.")
    return path.read_bytes()
