from statistics import mean

from playproof.contracts.verdict import Finding
from playproof.runtime.playtest import Facts, Playtest

NAME = "H_progress"
RULE = (
    "rules.progress rises with play, and playing well matters: neither doing nothing nor one input (held or not) wins "
    "a one-player game, and skilled play beats random input by wins, score or speed. In a story, choices change the "
    "outcome. In a game of chance, outcomes need only vary. In an idle game or a toy, acting does more than waiting."
)
_WAITING_GAMES = ("idle", "clicker")
# Skilled play must be this much better than unskilled play.
MARGIN = 1.05


def _easy_win(play: Playtest, bots: Facts) -> list[Finding]:
    for run in [bots["idle"], *bots["single"]]:
        if run["status"] == "won":
            message = f"The whole game was won in {run['seconds']:.1f} s by {run['bot']}. Winning must take play."
            return [
                play.in_code(
                    message,
                    r"rt\.win\(",
                    pointer="/gameDefinition/rules/win",
                    reproduce=run["recording"],
                    tune="harder",
                )
            ]
    return []


def _pointless(play: Playtest, proof: Facts, bots: Facts) -> str | None:
    """What shows that playing well makes no difference, if anything does."""
    idle, random = bots["idle"], bots["random"]
    if play.profile.goal_kind == "toy":
        responds = any(run["position"] != idle["position"] for run in [proof, *random])
        return None if responds else "The toy ends up the same whether or not it is played with."
    if play.profile.goal_kind == "ending":
        # With one ending, there must at least be a way to miss it.
        varies = len(play.definition.rules.endings) > 1 or any(run["status"] != "ended" for run in random)
        return None if varies else "Every choice leads to the same ending."
    if play.profile.chance:
        varies = len({(run["status"], run["score"], run["gain"], run["moves"]) for run in [proof, *random]}) > 1
        return None if varies else "This is a game of chance, but every play ended the same."
    if play.profile.archetype in _WAITING_GAMES:
        rate, idle_rate = (run["gain"] / max(run["seconds"], 1) for run in (proof, idle))
        return None if rate > idle_rate * MARGIN else "Playing makes progress no faster than waiting."
    unskilled = {key: mean(run[key] for run in random) for key in ("score", "gain", "seconds", "moves")}
    outscores = any(proof[key] > max(unskilled[key], idle[key]) * MARGIN for key in ("score", "gain"))
    effort = "seconds" if play.profile.tick_model == "realtime" else "moves"
    quicker = proof["goal"] != "round" and proof[effort] * MARGIN < unskilled[effort]
    wins_more = proof["status"] == "won" and any(run["status"] != "won" or run["winner"] != 1 for run in random)
    if outscores or quicker or wins_more:
        return None
    return (
        f"Random input did as well as skilled play (a score of {unskilled['score']:g} in {unskilled['seconds']:.0f} s, "
        f"against {proof['score']:g} in {proof['seconds']:.0f} s). Mistakes must cost something, or autoplay() is poor."
    )


async def check(play: Playtest) -> list[Finding]:
    proof, profile, progress = await play.proof(), play.profile, play.definition.rules.progress
    if not proof["reached"]:
        return []  # there is no skilled play to compare, and G_outcome says so
    bots = await play.facts("unskilled")
    findings = []
    if profile.goal_kind in ("win", "score") and proof["gain"] <= 0:
        message = f"{progress} is the game's progress, but it never rose in a whole play."
        findings.append(
            play.in_code(message, rf"\b{progress.rpartition('.')[2]}\b", pointer="/gameDefinition/rules/progress")
        )
    if profile.goal_kind == "win" and profile.players == 1 and not profile.chance and profile.archetype != "idle":
        findings += _easy_win(play, bots)
    if not findings and (evidence := _pointless(play, proof, bots)):
        findings.append(play.in_hook(evidence, "autoplay", "update", tune="harder"))
    return findings
