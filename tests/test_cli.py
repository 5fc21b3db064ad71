"""The command line, as a user meets it."""

import json
from pathlib import Path

import pytest
from scripted import BRIEF, Raw

from playproof.runtime.project import write_source
from playproof.runtime.recipe import example

CAT = "a cat catches falling fish and dodges bombs, 3 lives"


def one_sentence(done, code):
    lines = [line for line in done.stderr.splitlines() if not line.startswith("To go on")]
    assert (done.returncode, len(lines)) == (code, 1), done.stderr
    return lines[0]


def test_a_sentence_becomes_a_project_that_can_be_edited_and_checked(cli, tmp_path):
    made = cli("make", CAT, "--out", "cat", "--json")
    result = json.loads(made.stdout)
    assert (made.returncode, result["status"], result["archetype"], result["unmet"]) == (0, "succeeded", "dodge", [])
    assert "composer" in made.stderr
    assert "Playing through the nine gates" in made.stderr
    cat = tmp_path / "cat"
    assert sorted(str(path.relative_to(cat)) for path in cat.rglob("*.*")) == [
        *("dist/game-package.json", "dist/index.html", "game.json"),
        *(
            f"proof/{name}"
            for name in [
                "desktop.jpg",
                "index.html",
                "phone.jpg",
                "replay.html",
                "trace.json",
                "verdict.json",
            ]
        ),
        *("src/behaviors/game.js", "src/main.js"),
    ]
    page = (cat / "dist/index.html").read_bytes()

    checked = cli("check", "cat", "--json")
    assert (checked.returncode, json.loads(checked.stdout)["winStateHash"]) == (0, result["verdict"]["winStateHash"])
    assert (cat / "dist/index.html").read_bytes() == page

    logic = cat / "src/behaviors/game.js"
    logic.write_text(logic.read_text().replace("rt.state.score += points;", ""))
    checked = cli("check", "cat")
    assert checked.returncode == 1
    assert 'The claim "A catch scores" does not hold' in checked.stdout
    assert json.loads((cat / "proof/verdict.json").read_text())["pass"] is False

    stored = cli("play", result["gameId"], BROWSER="true").stdout.strip()
    assert Path(stored.removeprefix("file://")).read_bytes() == page
    assert cli("play", result["gameId"], "--proof", BROWSER="true").stdout.strip().endswith("-proof.html")
    query = f"SELECT status, model FROM runs WHERE id = '{result['runId']}'"
    assert json.loads(cli("sql", query, "--json").stdout) == [{"status": "succeeded", "model": "composer"}]


def test_two_builds_in_different_folders_are_the_same_bytes(cli, tmp_path):
    folders = [tmp_path / "one", tmp_path / "deep er" / "二"]
    for folder in folders:
        write_source(folder, example().source)
    (tmp_path / "deep er" / "tsconfig.json").write_text('{"compilerOptions": {"useDefineForClassFields": false}}')
    for path in folders[1].rglob("*.js*"):  # as Windows saves them
        path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    first, second = (json.loads(cli("build", folder, "--json").stdout) for folder in folders)
    assert first == second
    assert {"sourceHash", "buildInputHash", "checksum", "bundleSize", "gzipSize"} <= set(first)
    assert (folders[0] / "dist/index.html").read_bytes() == (folders[1] / "dist/index.html").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["make", "  "], "The brief is empty"),
        (["make", "cat " * 8001], "the limit is 32,000"),
        (["make", CAT, "--out", "."], "already holds files"),
        (["make", CAT, "--out", "mine.txt/game"], "is a file"),
        (["make", CAT, "--difficulty", "medium"], "'easy', 'normal' or 'hard'"),
        (["make", CAT, "--asset", "cat"], "ID=FILE"),
        (["make", CAT, "--asset", "cat=mine.txt"], "not a whole PNG"),
        (["make", CAT, "--seed", "-1"], "seed is wrong: input should be greater than or equal to 0"),
        (["make", CAT, "--model", "m", "--base-url", "localhost:80"], "base URL must look like"),
        (["check", "."], "has no game.json"),
        (["play", "game-0"], "no game or folder"),
        (["resume", "../run"], "There is no run"),
        (["sql", "SELECT * FROM nope"], "nope does not exist"),
        (["sql", "DELETE FROM runs"], "read-only"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gives_one_sentence_and_exit_2(arguments, says, cli, tmp_path):
    (tmp_path / "mine.txt").write_text("mine")
    assert says in one_sentence(cli(*arguments), 2)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("mine.txt", "mine")]


def test_an_error_under_json_is_still_one_json_value(cli):
    assert json.loads(cli("make", "", "--json").stdout)["errorCode"] == "brief_empty"


def test_a_wrong_key_gives_one_sentence_and_exit_3(cli, scripted):
    server = scripted(classify=[Raw(401, {"error": {"message": "Incorrect API key: sk-wrong"}})])
    done = cli("make", BRIEF, "--model", "cheap", "--base-url", server.url, PLAYPROOF_API_KEY="sk-wrong")
    assert "rejected the API key" in one_sentence(done, 3)
    assert "sk-wrong" not in done.stdout + done.stderr


def test_a_missing_browser_gives_one_sentence_and_exit_3(cli, scripted, tmp_path):
    server, gone = scripted(), {"PLAYPROOF_BROWSER": str(tmp_path / "chromium")}
    assert "There is no browser at" in one_sentence(
        cli("make", BRIEF, "--model", "m", "--base-url", server.url, **gone), 3
    )
    assert server.requests == []
    write_source(tmp_path / "bee", example().source)
    nowhere = {"PATH": str(tmp_path), "PLAYWRIGHT_BROWSERS_PATH": str(tmp_path), "PLAYPROOF_BROWSER": ""}
    assert "run `playproof setup`" in one_sentence(cli("check", "bee", **nowhere), 3)
    assert cli("doctor", **gone).returncode == 3


def test_doctor_and_setup_are_content_on_a_ready_machine(cli):
    assert cli("setup").returncode == 0
    assert [each["ok"] for each in json.loads(cli("doctor", "--json").stdout)] == [True] * 5


def test_a_source_that_cannot_be_built_names_the_place(cli, tmp_path):
    write_source(tmp_path / "bee", example().source)
    game = tmp_path / "bee/game.json"
    game.write_text(game.read_text().replace('"width": 52', '"width": "wide\\u001b[2J"'))
    assert "game.json /gameDefinition/entities/bee/width" in one_sentence(cli("build", "bee"), 1)
    verdict = json.loads(cli("check", "bee", "--json").stdout)
    assert verdict["gates"]["A_boot"]["findings"][0]["pointer"] == "/gameDefinition/entities/bee/width"


def test_a_users_own_modules_shadow_nothing(cli, tmp_path):
    for name in ("serve", "actors", "random", "pydantic"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('shadowed')")
    done = cli("make", "a spreadsheet for my taxes")
    assert (done.returncode, done.stderr.splitlines()[-1].rpartition(":")[0]) == (
        2,
        "refused: No built-in recipe fits this brief",
    )
