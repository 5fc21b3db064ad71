from playproof.contracts.design import Assets
from playproof.studio.replies import json_object, shaped, unusable
from playproof.studio.roles.role import Role, Task


class Asset(Role[Assets]):
    """Specifies each asset that the design names."""

    name = pool = "asset"

    def context(self, task: Task) -> dict[str, object]:
        assert task.design
        return {"design": task.design.model_dump(mode="json", include={"mechanics", "assets"})}

    def read(self, text: str, task: Task) -> Assets:
        assert task.design
        answer = json_object(text)
        assets = shaped(Assets, answer if "assets" in answer else {"assets": answer})
        if missing := [name for name in task.design.assets if name not in assets.assets]:
            raise unusable(f"The reply lacks the assets {', '.join(missing)}. Send all of them.")
        return assets
