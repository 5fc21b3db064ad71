"""What is generated stays in step with what it is generated from."""

import json
import re
from contextlib import nullcontext
from pathlib import Path

import jsonschema
import pytest

import playproof
from playproof.contracts.archetypes import ARCHETYPES
from playproof.contracts.base import digest
from playproof.contracts.build import BuildRequest
from playproof.contracts.export import CONTRACTS, schema_text
from playproof.contracts.patch import ModifyPatch
from playproof.contracts.run import PROMPT_VERSION
from playproof.runtime.build import build
from playproof.runtime.gates import GATES
from playproof.runtime.recipe import example, recipe, recipe_names
from playproof.runtime.reference import api_reference, members, standard_behaviors
from playproof.studio import graph, prompts
from playproof.studio.nodes import NODES
from playproof.studio.settings import Settings

ROOT = Path(__file__).parent.parent


def schema(name):
    return json.loads((ROOT / f"contracts/schemas/{name}.json").read_text())


@pytest.mark.parametrize("name", CONTRACTS)
def test_the_schema_files_are_current(name):
    assert schema(name) == json.loads(schema_text(name)), "run: python -m playproof.contracts.export contracts/schemas"
    jsonschema.Draft202012Validator.check_schema(schema(name))


@pytest.mark.parametrize("name", recipe_names())
def test_a_recipe_fits_the_schema_and_its_row(name):
    jsonschema.validate(
        json.loads((ROOT / f"runtime/recipes/{name}/game.json").read_bytes()), schema("source-project.v1")
    )
    profile, row = recipe(name).source.game.profile, ARCHETYPES[name]
    assert (profile.archetype, profile.tick_model, profile.input_model) == (name, row.tick_model, row.input_model)


def test_every_archetype_has_a_recipe_and_a_place_in_the_gallery():
    assert set(recipe_names()) == ARCHETYPES.keys() - {"generic"}
    assert re.findall(r"^## (.+)", (ROOT / "docs/gallery.md").read_text(encoding="utf-8"), flags=re.M) == [
        *recipe_names()
    ]


def test_there_are_eight_contracts_and_thirty_archetypes():
    assert (len(CONTRACTS), len(ARCHETYPES.keys() - {"generic"})) == (8, 30)


def test_a_package_holds_build_output_only():
    package = build(BuildRequest(source=example().source)).package.model_dump()
    jsonschema.validate(package, schema("game-package.v1"))
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(package | {"gameDefinition": {}}, schema("game-package.v1"))


def test_only_a_behaviour_can_be_regenerated():
    with pytest.raises(ValueError, match="needs a behavior"):
        ModifyPatch.model_validate(
            {"baseVersion": 1, "target": {"kind": "asset", "id": "cat"}, "mode": "regenerate-module"}
        )


def test_a_prefix_changes_only_with_its_version():
    recorded = json.loads((ROOT / f"contracts/prompts/{PROMPT_VERSION}/prefixes.json").read_text())
    assert {role: digest(prompts.prefix(role).content) for role in recorded} == recorded


def test_the_coder_is_shown_every_rule_and_every_member():
    prefix = prompts.prefix("logic").content
    assert all(gate.RULE in prefix for gate in GATES)
    assert api_reference() in prefix
    assert {"spawn", "route", "state", "pick"} <= set(members("Rt"))
    assert set(standard_behaviors()) == {path.stem for path in (ROOT / "runtime/web/behaviors").glob("*.ts")}
    reference = api_reference() + "".join(each.reference for each in standard_behaviors().values())
    assert len(reference) / 3.2 < 5000  # tokens, at a cautious 3.2 characters each


def test_every_node_of_the_graph_exists_and_is_reachable():
    targets = {target for edges in graph.EDGES.values() for _, target in edges}
    assert targets | {"classify", "safety", "talk"} == {*graph.EDGES, graph.END}
    assert NODES.keys() == graph.EDGES.keys()
    assert all(edges[-1][0] is graph.always for edges in graph.EDGES.values())


def test_the_docs_show_the_graph_that_runs_and_every_setting():
    assert graph.mermaid() in (ROOT / "docs/pipeline.md").read_text(encoding="utf-8")
    listed = re.findall(r"^\| `(\w+)` \|", (ROOT / "docs/settings.md").read_text(encoding="utf-8"), flags=re.M)
    assert set(Settings.model_fields) <= set(listed)


@pytest.mark.parametrize(
    "page", ["README.md", "docs/usage.md", "docs/changing.md", "docs/benchmarks.md", "docs/designer.md"]
)
def test_the_python_examples_run(page, studio, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (example_code,) = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), flags=re.S)
    monkeypatch.setattr(playproof, "Studio", lambda: nullcontext(studio), raising=False)  # it is already warm
    names = {}
    exec(example_code, names)
    assert (names.get("result") or names["batch"][0]).status == "succeeded"


def test_links_in_the_docs_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
