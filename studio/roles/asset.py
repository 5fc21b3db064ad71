from playproof.contracts.assets import AssetSpec, Backdrop, Picture
from playproof.contracts.design import Art, Assets
from playproof.contracts.verdict import unusable
from playproof.runtime.sprites import emoji_in
from playproof.studio.art import provided
from playproof.studio.models.line import Line
from playproof.studio.replies.habits import assets_as_meant
from playproof.studio.replies.reading import json_object, shaped
from playproof.studio.roles.role import Role, Task


def _known(task: Task) -> dict[str, AssetSpec]:
    """The specs that need no asking: those kept from the recipe, and pictures whose emoji the design names."""
    assert task.design
    base = task.recipe if task.design.extends else None
    kept = base.design().assets if base else {}
    specs: dict[str, AssetSpec] = {}
    for name, asset in task.design.assets.items():
        if base and kept.get(name) == asset:
            specs[name] = base.source.game.assets[name].model_copy()
        elif asset.kind in ("sprite", "character", "ui") and (named := emoji_in(asset.about)):
            specs[name] = Picture.model_validate({"kind": asset.kind, "emoji": named[0]})
    return specs


class Asset(Role[Art]):
    """Specifies each asset that the design names, and gets the pictures that are not built in."""

    name = pool = "asset"
    brief_limit = 600

    def context(self, task: Task) -> dict[str, object]:
        assert task.design
        known = _known(task)
        wanted = {name: each.brief_json() for name, each in task.design.assets.items() if name not in known}
        return {"design": {"title": task.design.game_definition.title, "assets": wanted}}

    def settled(self, task: Task) -> Art | None:
        assert task.design
        return self.read("{}", task) if not task.turns and _known(task).keys() == task.design.assets.keys() else None

    def read(self, text: str, task: Task) -> Art:
        assert task.design
        given = shaped(Assets, assets_as_meant(json_object(text, "assets"), task.design)).assets
        specs = (task.source.game.assets if task.source else _known(task)) | given
        if missing := [name for name in task.design.assets if name not in specs]:
            raise unusable(f"The reply lacks the assets {', '.join(missing)}. Send all of them.")
        files = task.source.game.image_files() if task.source else {}
        for name, spec in specs.items():
            if isinstance(spec, Picture | Backdrop):  # only a provider gives an asset a file
                spec.file = files.get(name)
        return Art(assets={name: specs[name] for name in task.design.assets} | specs)

    async def complete(self, value: Art, task: Task, line: Line) -> Art:
        assert task.design
        return value if task.source else await provided(value, task.design, line)
