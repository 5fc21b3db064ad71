from playproof.contracts.assets import Backdrop, Picture
from playproof.contracts.design import Art, Assets
from playproof.studio.art import provided
from playproof.studio.models.line import Line
from playproof.studio.replies import json_object, shaped, unusable
from playproof.studio.roles.role import Role, Task


class Asset(Role[Art]):
    """Specifies each asset that the design names, and gets the pictures that are not built in."""

    name = pool = "asset"

    def context(self, task: Task) -> dict[str, object]:
        assert task.design
        return {"design": task.design.model_dump(mode="json", include={"mechanics", "assets"})}

    def read(self, text: str, task: Task) -> Art:
        assert task.design
        answer = json_object(text)
        specs = shaped(Assets, answer if "assets" in answer else {"assets": answer}).assets
        if missing := [name for name in task.design.assets if name not in specs]:
            raise unusable(f"The reply lacks the assets {', '.join(missing)}. Send all of them.")
        files = task.source.game.image_files() if task.source else {}
        for name, spec in specs.items():
            if isinstance(spec, Picture | Backdrop):  # only a provider gives an asset a file
                spec.file = files.get(name)
        return Art(assets=specs)

    async def complete(self, value: Art, task: Task, line: Line) -> Art:
        assert task.design
        return value if task.source else await provided(value, task.design, line)
