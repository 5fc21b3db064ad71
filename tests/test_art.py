"""Pictures from the user's files and from an images endpoint, all the way to the screen."""

import base64
import io
import json
from random import Random

import pytest
from PIL import Image
from scripted import BRIEF, Raw

from playproof import BadInput
from playproof.runtime.images import BACKDROP, SPRITE, fitted

CAT = "a cat catches falling fish and dodges bombs"
MAGENTA, CYAN, LIME = (255, 0, 255), (0, 255, 255), (0, 255, 0)
SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 4"><rect width="4" height="4" fill="#0f0"/></svg>'


def encoded(image, kind="PNG", **options):
    image.save(packed := io.BytesIO(), kind, **options)
    return packed.getvalue()


def phone_photo():
    """Taken upright, and so stored on its side: magenta above cyan once it is turned."""
    image, exif = Image.new("RGB", (4032, 3024), CYAN), Image.Exif()
    image.paste(MAGENTA, (0, 0, 2016, 3024))
    exif[0x0112], exif[0x010F] = 6, "SecretPhone"
    return encoded(image, "JPEG", exif=exif)


def near(pixel, color):
    return sum(abs(a - b) for a, b in zip(pixel, color, strict=False)) < 60


def share(screenshot, color):
    image = Image.open(screenshot)
    return sum(count for count, pixel in image.getcolors(2**24) if near(pixel, color)) / (image.width * image.height)


def test_a_phone_photo_is_turned_upright_scaled_and_stripped():
    data = fitted(phone_photo(), "photo", SPRITE).data
    image = Image.open(io.BytesIO(data)).convert("RGB")
    assert image.size == (192, 256)
    assert near(image.getpixel((96, 20)), MAGENTA)
    assert near(image.getpixel((96, 230)), CYAN)
    assert b"SecretPhone" not in data


@pytest.mark.parametrize(
    ("mode", "kind"), [("RGBA", "PNG"), ("P", "PNG"), ("LA", "PNG"), ("I;16", "PNG"), ("CMYK", "JPEG"), ("RGB", "WEBP")]
)
def test_any_colour_mode_keeps_its_look(mode, kind):
    grey = Image.new("I;16", (40, 40), 0x6666) if mode == "I;16" else Image.new("RGB", (40, 40), "#666").convert(mode)
    image = Image.open(io.BytesIO(fitted(encoded(grey, kind), "grey", SPRITE).data)).convert("RGB")
    assert near(image.getpixel((9, 9)), (102, 102, 102))


def test_even_noise_fits_its_budget():
    noise = Image.frombytes("RGB", (1500, 1000), Random(1).randbytes(4_500_000))
    assert len(fitted(encoded(noise), "noise", BACKDROP).data) <= BACKDROP[1]


@pytest.mark.parametrize("data", [b"", b"hello", phone_photo()[:5000], b"<svg><rect>", b"<html/>"], ids=range(5))
def test_what_is_no_image_is_refused_by_name(data):
    with pytest.raises(BadInput, match=r"^mine\.png is not"):
        fitted(data, "mine.png", SPRITE)


def test_the_users_pictures_reach_the_screen(studio, tmp_path):
    files = {"cat": phone_photo(), "hazard": SVG.encode(), "background": encoded(Image.new("RGB", (900, 300), "#400"))}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    out = tmp_path / "game"
    result = studio.make(CAT, out=out, seed=1, assets={name: tmp_path / name for name in files})
    assert result.status == "succeeded"
    assert sorted(path.name for path in (out / "assets").iterdir()) == ["day.webp", "hazard.svg", "player.webp"]
    shot = out / "proof/desktop.jpg"
    assert min(share(shot, MAGENTA), share(shot, LIME)) > 0.001
    assert share(shot, (68, 0, 0)) > 0.2
    assert studio.check(out).source_hash == result.verdict.source_hash
    (out / "assets/player.webp").write_bytes(b"broken")
    assert "assets/player.webp is not an image" in studio.check(out).gates["A_boot"].findings[0].message


def test_a_picture_with_no_place_is_refused_with_the_ids(studio, tmp_path):
    (tmp_path / "a.svg").write_text(SVG)
    result = studio.make(CAT, assets={"dragon": tmp_path / "a.svg"})
    assert result.status == "refused"
    assert "player, item, hazard, background" in result.reason


def test_a_model_is_told_of_the_users_pictures(studio, scripted, tmp_path):
    (tmp_path / "a.svg").write_text(SVG)
    server = scripted()
    result = studio.make(BRIEF, assets={"spider": tmp_path / "a.svg"}, out=tmp_path / "game", **server.settings)
    assert result.status == "succeeded"
    assert "use it: spider" in server.asked("design")[0].messages[1]["content"]
    assert json.loads((tmp_path / "game/game.json").read_text())["assets"]["spider"]["file"] == "assets/spider.svg"


def test_an_images_endpoint_paints_and_a_refusal_falls_back(studio, scripted, tmp_path):
    painted = {"data": [{"b64_json": base64.b64encode(encoded(Image.new("RGB", (1024, 1024), MAGENTA))).decode()}]}
    text, images = scripted(), scripted(image=[Raw(400, {"error": "content policy"}), Raw(body=painted)])
    settings = {"image_model": "painter", "image_base_url": images.url, "api_key": "text-key", **text.settings}
    result = studio.make(BRIEF, out=tmp_path, **settings)
    assert result.status == "succeeded"
    assert (len(images.requests), len(list((tmp_path / "assets").iterdir()))) == (4, 3)
    assert "built-in one is used" in result.warnings[0]
    assert "text-key" not in {request.key for request in images.requests}
    assert share(tmp_path / "proof/desktop.jpg", MAGENTA) > 0.001
