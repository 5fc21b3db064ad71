"""To build it, the document goes through the pipeline, and what the gates and the bots found comes back."""

from statistics import mean

from playproof.contracts.assets import ImageFile
from playproof.contracts.base import digest
from playproof.contracts.errors import BadInput, Blocked
from playproof.contracts.orders import MAX_UPLOADS
from playproof.contracts.run import MAX_BRIEF, RunResult, RunState
from playproof.contracts.verdict import Proof
from playproof.studio.art import targets
from playproof.studio.composer.composition import compose
from playproof.studio.designer import pictures, writing
from playproof.studio.designer.workspace import Workspace, kind_of
from playproof.studio.run import Run
from playproof.studio.store import Store


def _state(run: Run, workspace: Workspace, name: str) -> RunState:
    objects = workspace.objects()
    brief, binding = writing.for_a_build(workspace, objects, as_prose=run.state.is_composed)
    if len(brief) > MAX_BRIEF:
        cure = "move what the game does not need to notes/"
        raise BadInput(
            "brief_too_long", f"The document has {len(brief):,} characters, and a build takes {MAX_BRIEF:,}: {cure}."
        )
    painted = {
        asset: ImageFile(suffix="webp", data=data)
        for each in objects
        if kind_of(each) == "art" and (asset := pictures.asset_id(each)) and (data := workspace.picture(each))
    }
    if run.state.is_composed:  # a model makes a place for each picture, and a recipe may have none
        recipe = compose(brief, run.state.request.seed, own=run.own_recipes)[0].design()
        painted = {asset: image for asset, image in painted.items() if targets(asset, recipe)}
    own = {
        "kind": "make",
        "part_of": run.state.run_id,
        "brief": brief,
        "talk": None,
        "document": binding,
        "image_model": None,
    }
    request = run.state.request.model_copy(update=own | {"assets": dict(list(painted.items())[:MAX_UPLOADS])})
    return RunState(run_id=f"run-{name[:12]}", game_id=f"game-{name[12:22]}", request=request)


def _bots(proof: Proof) -> list[str]:
    said = [f"A skilled bot's play took {proof.verdict.played_seconds:.0f} s."]
    if found := proof.verdict.difficulty:
        said.append(f"Bots with human reactions got through {found.ease:.0%} of it, which is {found.level}.")
    for bot, called in (("proof", "skilled play"), ("random", "random input"), ("idle", "doing nothing")):
        if ends := [curve.points[-1] for curve in proof.curves if curve.bot == bot]:
            seconds, gain = (mean(each) for each in zip(*ends, strict=True))
            said.append(f"Progress by {called}: {gain:,.0f} in {seconds:.0f} s.")
    return said


def _report(result: RunResult, store: Store) -> str:
    if result.status != "succeeded" or not result.game_id:
        gates = (
            [name for name, gate in result.verdict.gates.items() if not (gate.passed or gate.skipped)]
            if result.verdict
            else []
        )
        dump = f" Its dump is {result.giveup_dump_path}." * bool(result.giveup_dump_path)
        return f"The build gave no game. {result.reason}" + f" It did not pass {', '.join(gates)}." * bool(gates) + dump
    made = store.library.version(result.game_id, 1)
    tries = "at the first try" if not result.fail_count else f"at try {result.fail_count + 1}"
    said = [f'"{result.title}" ({result.game_id}) passed all nine gates {tries}.', " ".join(_bots(made.proof))]
    said.append(f"Checked in play: {'; '.join(claim.says.rstrip('.') for claim in made.source.game.claims)}.")
    return "\n".join(said + [f"Not done: {'; '.join(each.rstrip('.') for each in result.unmet)}."] * bool(result.unmet))


async def build(run: Run, store: Store, workspace: Workspace, step: str) -> tuple[RunResult, str]:
    """The build is a run of its own. Its id follows from the step, so a resumed turn goes on with the same one."""
    name = digest([run.state.run_id, step])
    if not store.designs.has_build(run_id := f"run-{name[:12]}"):
        store.begin_build(_state(run, workspace, name))
    run.say("build", run_id)
    await run.crew.see_through(run_id, run.endpoint)
    if not (result := store.result(run_id)) or result.status in ("blocked", "cancelled"):
        raise Blocked(
            (result and result.error_code) or "build_stopped", f"The build stopped. {result and result.reason}"
        )
    store.designs.report(run_id, report := _report(result, store))
    return result, report
