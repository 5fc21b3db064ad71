"""The design document's files, with no model."""

import json
import subprocess
import sys

import pytest
from designing import BALANCE, FIGHT, VISION
from hypothesis import given
from hypothesis import strategies as st

from playproof import BadInput, Studio
from playproof.studio.designer.patching import patched


@pytest.fixture
def project(tmp_path):
    made = Studio(home=tmp_path).project("Hive Run")
    for name, content in {"vision/game": VISION, "mechanics/fight": FIGHT, "balance/fight": BALANCE}.items():
        made.write(name, content)
    return made


def files(folder):
    return {path.relative_to(folder).as_posix(): path.stat().st_ino for path in folder.rglob("*") if path.is_file()}


def test_changing_one_mechanic_rewrites_one_file_and_its_simulation_follows(project, tmp_path):
    before, rate = files(tmp_path / "designs/hive-run"), project.simulate("balance/fight").figures["winRate"]
    project.write("mechanics/fight", {"numbers": {"playerHp": 24}}, project.read("mechanics/fight").revision)
    after = files(tmp_path / "designs/hive-run")
    assert [name for name in before | after if before.get(name) != after.get(name)] == ["mechanics/fight.json"]
    assert project.read("mechanics/fight").content == FIGHT | {"numbers": {"playerHp": 24, "spiderHp": 30}}
    assert rate < 0.1 < 0.5 < project.simulate("balance/fight").figures["winRate"]


def test_a_stale_write_is_refused_whoever_wrote_first(project, tmp_path):
    read = project.read("mechanics/fight")
    path = tmp_path / "designs/hive-run/mechanics/fight.json"
    path.write_text(json.dumps(FIGHT | {"text": "By hand."}), encoding="utf-8-sig", newline="\r\n")
    for change in (
        lambda: project.write(read.id, {"text": "Mine."}, read.revision),
        lambda: project.write(read.id, {"text": "Mine."}),
        lambda: project.remove(read.id, read.revision),
    ):
        with pytest.raises(BadInput) as refusal:
            change()
        assert refusal.value.code == "stale_revision"
    assert project.read(read.id).content["text"] == "By hand."


COUNTING = """
import sys
from playproof import BadInput, Studio
project, done = Studio(home=sys.argv[1]).project("hive-run"), 0
while done < 40:
    read = project.read("notes/count")
    try:
        project.write(read.id, {"count": read.content["count"] + 1, "by": sys.argv[2]}, read.revision)
        done += 1
    except BadInput as error:
        assert error.code == "stale_revision"
"""


def test_two_processes_that_write_one_object_lose_no_edit(project, tmp_path):
    project.write("notes/count", {"title": "Count", "count": 0})
    writers = [subprocess.Popen([sys.executable, "-c", COUNTING, tmp_path, name]) for name in "ab"]
    assert [each.wait(60) for each in writers] == [0, 0]
    assert project.read("notes/count").content["count"] == 80


@pytest.mark.parametrize(
    "name",
    [
        "../x",
        "../../x",
        "/etc/x",
        "a/../../x",
        "a/..",
        "a\\..\\x",
        "C:/x",
        "a/b/c",
        "a/x\0",
        "a/.x",
        "a/con",
        "x",
        "",
        "a／..／x",
        "out/x",
    ],
)
def test_an_id_cannot_name_a_path_outside_the_project(name, project, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "designs/hive-run/out").symlink_to(tmp_path / "elsewhere")
    before = files(tmp_path)
    for use in (lambda: project.write(name, {"title": "x"}), lambda: project.read(name)):
        with pytest.raises(BadInput) as refusal:
            use()
        assert refusal.value.code == "bad_id"
    assert files(tmp_path) == before


@pytest.mark.parametrize("name", ["..", "../x", "a/b", ".hidden", "", "x" * 49])
def test_nor_can_a_projects_name(name, tmp_path):
    with pytest.raises(BadInput, match="project's name"):
        Studio(home=tmp_path).project(name).write("notes/a", {"title": "x"})


def test_a_damaged_file_is_named_and_never_overwritten(project, tmp_path):
    (path := tmp_path / "designs/hive-run/mechanics/fight.json").write_text("{oops")
    assert "mend it" in project.info().unreadable["mechanics/fight"]
    for use in (project.markdown, lambda: project.write("mechanics/fight", FIGHT)):
        with pytest.raises(BadInput, match=r"fight\.json is not JSON"):
            use()
    assert path.read_text() == "{oops"


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ({"text": "x"}, "title"),
        ({"title": "x", "numbers": {"a": "3"}}, "numbers.a"),
        ({"title": "x", "a": float("nan")}, "JSON"),
        ({"title": "x", "text": "x" * 20_000}, "split it"),
    ],
    ids=["no title", "a word", "nan", "large"],
)
def test_a_bad_object_is_refused(content, says, project):
    with pytest.raises(BadInput, match=says):
        project.write("notes/a", content)


def test_lists_keep_their_other_items():
    base = {"rules": ["a", "b", "c"], "foes": [{"id": "bat", "hp": 1, "speed": 2}, {"id": "rat", "hp": 3}]}
    assert patched(base, {"rules": {"0": "A", "1": None, "-": "d"}})["rules"] == ["A", "c", "d"]
    foes = patched(base, {"foes": [{"id": "bat", "hp": 5}, {"id": "cat"}]})["foes"]
    assert foes == [{"id": "bat", "hp": 5, "speed": 2}, {"id": "rat", "hp": 3}, {"id": "cat"}]
    for patch in ({"rules": ["d"]}, {"rules": "d"}, {"rules": {"3": "d"}}):
        with pytest.raises(BadInput, match="rules"):
            patched(base, patch)


KEYS = st.sampled_from("abc")
TREES = st.dictionaries(KEYS, st.recursive(st.integers(0, 3), lambda inner: st.dictionaries(KEYS, inner)))


def leaves(tree, path=()):
    return (
        {path: tree}
        if not isinstance(tree, dict)
        else {at: leaf for key in tree for at, leaf in leaves(tree[key], (*path, key)).items()}
    )


@given(TREES, TREES)
def test_a_patch_sets_what_it_names_and_drops_nothing_else(base, patch):
    try:
        after = leaves(patched(base, patch))
    except BadInput:
        return  # it would have put a number in place of a branch
    assert leaves(patch).items() <= after.items()
    for path, leaf in leaves(base).items():
        node = patch
        for key in path:
            node = node.get(key) if isinstance(node, dict) else node
        assert node is not None or after[path] == leaf


def test_the_export_has_charts_and_keeps_markup_as_text(project):
    project.write("notes/bad", {"title": "<script>", "text": "![](http://example.invalid/x) \\<b>"})
    text = project.markdown()
    assert text.startswith("# Hive Run\n\n## Vision")
    assert "- playerHp: 10" in text
    assert "**Problem:** winRate is" in text
    assert text.count("![](data:image/svg+xml") == 1
    assert r"### \<script>" in text
    assert r"!\[](http://example.invalid/x) \\\<b>" in text


def test_the_commands_need_no_model(cli, tmp_path):
    home = {"PLAYPROOF_HOME": str(tmp_path)}
    refused = cli("design", "a bee game", "--project", "蜜蜂", "--json", **home)
    assert (refused.returncode, "PLAYPROOF_MODEL" in json.loads(refused.stdout)["reply"]) == (2, True)
    cli("project", "set", "蜜蜂", "balance/loot", "title=7", "kernel=drops", "params.table.gem=0.01", **home)
    assert "rollsForTargetMean 2" in cli(
        "project", "simulate", "蜜蜂", "balance/loot", "table.gem=0.5", "trials=null", **home
    ).stdout.replace("1.99", "2")
    (tmp_path / "mine.md").write_text("mine")
    assert cli("project", "export", "蜜蜂", "--out", "mine.md", **home).returncode == 2
    assert (tmp_path / "mine.md").read_text() == "mine"
