"""The web studio, as a user meets it. With SCREENSHOTS set to a folder, each screen is saved there."""

import os
import re

import pytest
from browsing import with_browser
from designing import BALANCE, FIGHT, designer, write
from playwright.sync_api import expect
from scripted import BRIEF, Raw, completion, good_replies
from served import CAT, until

from playproof import Studio

DEVICES = {
    "desktop": {"viewport": {"width": 1280, "height": 800}},
    "phone": {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True},
}
MARKUP = "<img src=x onerror=alert(1)><b>"
PLAYER = "__GameBundle.app.sim.rt.one('player').x"
WINNING = """(() => { const {app} = __GameBundle, {rt, world} = app.sim;
    if (world.status === "playing") for (let i = 0; i < 30; i++) rt.spawn("item", {x: rt.one("player").x, y: rt.one("player").y});
    return world.status; })()"""
expect.set_options(timeout=60_000)


class Visit:
    def __init__(self, browser, service, device):
        self.page, self.device, self.troubles = browser.new_context(**DEVICES[device]).new_page(), device, []
        self.page.on("pageerror", lambda error: self.troubles.append(str(error)))
        self.page.on("dialog", lambda dialog: (self.troubles.append(dialog.message), dialog.dismiss()))
        self.page.on("console", lambda line: "Content Security Policy" in line.text and self.troubles.append(line.text))
        self.page.goto(service.url)

    def press(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).click()

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def game(self):
        expect(self.page.frame_locator("iframe").locator("canvas").first).to_be_attached()
        return self.page.locator("iframe").element_handle().content_frame()

    def look(self, name):
        assert self.page.evaluate("document.documentElement.scrollWidth") <= DEVICES[self.device]["viewport"]["width"]
        assert self.troubles == []
        if folder := os.environ.get("SCREENSHOTS"):
            self.page.wait_for_timeout(700)
            self.page.screenshot(path=f"{folder}/{self.device}-{name}.png", full_page=True)


@pytest.mark.parametrize("device", ["desktop", pytest.param("phone", marks=pytest.mark.slow)])
def test_from_a_sentence_to_play_modify_publish_and_the_feed(device, service):
    def journey(browser):
        page = (visit := Visit(browser, service, device)).page
        page.get_by_label("Describe your game").fill(f'{CAT}, called "{device} {MARKUP}"')
        visit.look("create")
        visit.press("Make it")
        visit.sees("Version 1 · current")
        game = visit.game()
        expect(game.get_by_role("heading")).to_have_text(f"{device} {MARKUP}")
        expect(page.get_by_role("heading", level=1)).to_have_text(f"{device} {MARKUP}")
        assert game.evaluate(
            "[origin, (() => { try { return parent.document.title } catch { return 'shut' } })()]"
        ) == ["null", "shut"]

        game.get_by_role("button", name="Play").click()
        start = game.evaluate(PLAYER)
        page.keyboard.down("ArrowRight")
        until(lambda: game.evaluate(PLAYER) > start + 40, 20)
        page.keyboard.up("ArrowRight")
        visit.look("play")

        page.get_by_label("Ask for a change").fill("add a dragon boss")
        visit.press("Change")
        visit.sees("That cannot be done")
        visit.look("refused")
        page.get_by_label("Ask for a change").fill("make the cat a dog")
        visit.press("Change")
        visit.sees("player is now 🐕")
        page.get_by_label("lives").fill("6")
        visit.press("Apply the numbers")
        visit.sees("Version 3 · preview")
        visit.press("Keep this version")
        visit.sees("Version 3 · current")
        assert until(lambda: visit.game().evaluate("__GameBundle.app.sim.world?.state.lives")) == 6
        visit.press("Versions", "link")
        expect(page.locator(".added").first).to_contain_text('"lives": {"value": 6')
        visit.look("versions")
        page.get_by_role("link", name=re.compile("Version 2")).click()
        visit.press("Go back to this version")
        visit.sees("Version 2 · current")
        visit.press("Source", "link")
        visit.sees("export function autoplay")
        visit.look("source")
        visit.press("Proof", "link")
        expect(page.locator("iframe")).to_have_attribute("src", re.compile("/2/proof"))
        until(lambda: visit.game().evaluate("__GameBundle.app.sim.world?.tick > 30"), 20)
        visit.look("proof")

        visit.press("Publish", "link")
        page.get_by_label("My name").fill("tester")
        visit.press("Publish version 2")
        visit.sees("Reviewed by person: tester")
        visit.look("publish")
        visit.press("Feed", "link")
        card = page.locator(".card", has_text=f"{device} {MARKUP}")
        expect(card).to_contain_text("0 plays")
        visit.look("feed")
        card.click()
        visit.game().get_by_role("button", name="Play").click()
        visit.sees("1 play · 0 completed")
        visit.look("theatre")
        # Skips to the last catch of each level.
        until(lambda: visit.game().evaluate(WINNING) == "won", 30)
        visit.sees("1 play · 1 completed")
        assert page.locator("main b:not(.versions b), main img[src=x]").count() == 0

    with_browser(journey)


def test_a_provider_is_set_and_tested_and_its_roles_gates_and_usage_are_shown(service, scripted):
    slow = [Raw(body=completion(good_replies()["logic"]), delay=2)]
    server = scripted(other=[Raw(401, "{}"), "{}"], logic=slow)

    def journey(browser):
        page = (visit := Visit(browser, service, "desktop")).page
        visit.press("Add a model", "link")
        page.get_by_label("Provider").select_option("A gateway, or another server")
        for label, value in {"Base URL": server.url, "API key": "sk-typed-in"}.items():
            page.get_by_label(label).fill(value)
        page.get_by_label("Model", exact=True).fill("cheap")
        for button, outcome in [("Test", "rejected the API key"), ("Test", "cheap answered in"), ("Save", "Saved.")]:
            visit.press(button)
            visit.sees(outcome)
        visit.look("settings")
        visit.press("Create", "link")
        page.get_by_label("Describe your game").fill(BRIEF)
        page.keyboard.press("Enter")
        expect(page.locator("li.busy", has_text="Writing the code")).to_be_visible()
        expect(page.locator("li.pass", has_text="Designing")).to_be_visible()
        visit.look("progress")
        visit.sees("Honey Run")
        visit.press("Usage", "link")
        expect(page.locator(".share", has_text="logic")).to_contain_text("60%")
        visit.look("usage")

    with_browser(journey)
    assert {each.key for each in server.requests} == {"sk-typed-in"}


@pytest.mark.parametrize("device", ["desktop", pytest.param("phone", marks=pytest.mark.slow)])
def test_the_designer_talks_edits_simulates_and_builds(device, service, scripted):
    hand_off = [write("vision/game", title=f"Fish {MARKUP}", text=CAT), write("art/player", title="A cat", emoji="🐱")]
    hand_off += [("delegate", {"capability": "balance.test", "task": "Test the fight."})]
    tested = [
        write("mechanics/fight", **FIGHT),
        write("balance/fight", **BALANCE),
        ("simulate", {"id": "balance/fight"}),
    ]
    decide = [
        ("decide", {"question": "The cat nearly always loses. Which cure?", "options": ["More hp", "Weaker foes"]})
    ]
    server = designer(scripted, supervisor=[hand_off, decide, f"Noted. {MARKUP}"], specialist=[tested, "Too hard."])
    project = Studio(service.url).project(f"渔 {device}")

    def journey(browser):
        page = (visit := Visit(browser, service, device)).page
        visit.press("Design", "link")
        page.get_by_label("Project name").fill(project.name)
        visit.press("Start")
        visit.sees("The designer needs a model")
        service.use(server)
        page.reload()
        page.get_by_label("Status").select_option("playtesting")
        page.get_by_label("Message").fill("a cat and fish")
        visit.press("Send")
        expect(page.get_by_role("button", name="More hp")).to_be_visible()
        expect(page.get_by_text("Test the fight.")).to_be_hidden()
        page.get_by_text("6 steps").click()
        page.get_by_text("Test the fight.").click()
        visit.sees("Too hard.")
        visit.look("designer-decision")
        visit.press("More hp")
        visit.sees(f"Noted. {MARKUP}")

        visit.press("mechanics/fight", "link")
        page.get_by_label("Numbers").fill("playerHp = 24\nspiderHp = 30")
        project.write("mechanics/fight", {"text": "Theirs."}, project.read("mechanics/fight").revision)
        visit.press("Save")
        visit.sees("This has changed since")
        visit.look("designer-conflict")
        visit.press("Replace it with mine")
        expect(page.get_by_text("not saved")).to_be_hidden()
        visit.press("balance/fight", "link")
        visit.press("Simulate")
        expect(page.get_by_label("Document").get_by_text(re.compile(r"winRate 0\.[5-8]"))).to_be_visible()
        visit.look("designer-simulation")

        service.use(None)
        visit.sees("placeholder")
        visit.press("art/player", "link")
        visit.press("Make the picture")
        expect(page.get_by_role("img", name="A cat")).to_have_js_property("naturalWidth", 192)
        visit.press("Build it")
        visit.sees("passed all nine gates")
        with page.expect_download() as download:
            visit.press("Export", "link")
        assert "- playerHp: 24" in download.value.path().read_text("utf-8")
        page.get_by_label("Text").fill("Ginger.")
        visit.press("Save")
        visit.sees("stale")
        visit.look("designer-built")
        page.get_by_role("link", name="Play the game").click()
        visit.sees("Stale: its design has changed")
        visit.press("Design", "link")
        visit.sees("playtesting")
        visit.look("designer-projects")

    with_browser(journey)
    assert [turn.message for turn in project.turns()] == ["a cat and fish", "More hp", "Paint art/player.", "Build it."]
    project.delete()
    assert Studio(service.url).projects() == []
