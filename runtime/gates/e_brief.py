from playproof.contracts.claims import PresenceClaim
from playproof.contracts.verdict import Finding
from playproof.runtime.playtest import Playtest, in_json

NAME = "E_brief"
RULE = (
    "Every claim holds, and the claims are this request's own, not just those of the example or a recipe. "
    "A scenario starts a fresh level, injects its `given` and plays its `when`, so the code must "
    "act on the declared state and entities as they stand, from the first tick, with no countdown or grace period."
)


async def check(play: Playtest) -> list[Finding]:
    findings = []
    proven = (await play.proof())["reached"]
    for index, (claim, breach) in enumerate(zip(play.source.game.claims, await play.facts("claims"), strict=True)):
        if breach:
            ill_formed = bool(breach.get("illFormed"))
            verb = "cannot be tested" if ill_formed else "does not hold"
            message = f'The claim "{claim.says}" {verb}: {breach["found"].rstrip(".")}.'
            # What was never seen may lie beyond the point where play got stuck, which G_outcome reports.
            severity = "warning" if isinstance(claim, PresenceClaim) and not proven else "error"
            findings.append(
                in_json(
                    f"/claims/{index}",
                    message,
                    reproduce=breach.get("recording"),
                    severity=severity,
                    ill_formed=ill_formed,
                )
            )
    return findings
