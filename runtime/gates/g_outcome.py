import base64
import json

from playproof.contracts.verdict import Finding
from playproof.runtime.playtest import Facts, Playtest, in_json
from playproof.runtime.tab import FILM

NAME = "G_outcome"
RULE = (
    "A bot must reach the goal, and its inputs are replayed on the shipped game. It follows your autoplay(), "
    "rewinding a little after each loss, and then searches among the controls and moves(), led by `progress` and "
    "hint(). So write a quick autoplay that really wins, in under 5 minutes a level, on any seed (a game of chance is "
    'given many tries). By goalKind: "win", every level is won (a long game: its milestone from the start, and the '
    'win from its endgame); "score", a round ends, or the milestone is reached; "ending", every ending can be '
    'reached and no choice strands the player; "toy", nothing. With two players, each seat can win. If rules.lose '
    "is set for one player, bad play can really lose."
)
_RULES = "/gameDefinition/rules"


def _unproven(play: Playtest, attempt: Facts) -> Finding:
    level, goal = attempt["level"], attempt["goal"]
    aims = {
        "round": "A round never ended, even when the bot stopped playing well",
        "milestone": "The milestone was never reached",
        "endgame": "No win was found from rules.endgame",
        "ending": "No ending was reached",
    }
    seat = f" for player {attempt['seat']}" if play.profile.players > 1 else ""
    how = "crashed" if attempt["crashed"] else "lost" if attempt["status"] == "lost" else "got no further"
    where = attempt["player"] and ", with the player at x {x}, y {y}".format(**attempt["player"])
    if where and play.definition.scenes[level].map:
        where += " (map column {col}, row {row})".format(**attempt["player"])
    fallen = "".join(f'A "{name}" had fallen out of the world. ' for name in attempt["fallen"])
    message = (
        f"{aims.get(goal, f'No win was found{seat}')}, so the game is unproven. The best play, on seed "
        f"{attempt['seed']}, {how} {attempt['levelSeconds']:.0f} s into level {level + 1}{where or ''}, at progress "
        f"{attempt['progress']:g} and state {json.dumps(attempt['state'], ensure_ascii=False)}. "
        f"{fallen}Either autoplay() plays badly there, or the rules, numbers or level make it impossible."
    )
    return play.in_hook(
        message,
        "autoplay",
        pointer=f"/gameDefinition/scenes/{level}",
        reproduce=attempt["recording"],
        tune="harder" if goal == "round" else "easier",
    )


def _story_findings(play: Playtest, goal: Facts) -> list[Finding]:
    reached = {attempt["ending"] for attempt in goal["attempts"]}
    findings = [
        play.in_code(
            f'No choices led to the ending "{name}", in {goal["states"]} states tried.',
            f"[\"']{name}[\"']",
            pointer="/gameDefinition/scenes",
        )
        for name in play.definition.rules.endings
        if name not in reached
    ]
    if stranded := goal.get("deadEnd"):
        state = json.dumps(stranded["state"], ensure_ascii=False)
        message = f"A player can be stranded: no ending can be reached from the state {state}."
        findings.append(
            in_json(f"/gameDefinition/scenes/{stranded['level']}", message, reproduce=stranded["recording"])
        )
    return findings


def is_false_win(fault: Facts) -> bool:
    return bool(fault["message"].startswith("rt.win() was called, but"))


async def _replay_findings(play: Playtest, attempts: list[Facts]) -> list[Finding]:
    """Replays in a page where no bot has run, so nothing that autoplay left behind can help."""
    await play.tab.use(FILM)
    if attempts[0]["reached"]:  # otherwise it is replayed only to be filmed
        await play.boot()
    for attempt in attempts:
        is_first = attempt is attempts[0]
        if not attempt["recording"] or not (attempt["reached"] or is_first):
            continue
        replay = await play.tab.ask("replay", attempt["recording"], is_first)
        play.film += [(seconds, base64.b64decode(image)) for seconds, image in replay["film"]]
        if attempt["reached"] and (replay["hash"] != attempt["hash"] or not replay["latched"]):
            message = (
                "The winning inputs did not give the same end when they were replayed without the bot. autoplay(), "
                "moves() and hint() may only look, and all that changes must live in rt.state or on entities."
            )
            return [play.in_hook(message, "autoplay", reproduce=attempt["recording"])]
    return []


async def check(play: Playtest) -> list[Finding]:
    goal = await play.facts("goal")
    missed = [attempt for attempt in goal["attempts"] if not attempt["reached"]]
    play.unproven_seeds = [attempt["seed"] for attempt in missed]
    findings = [play.fault(fault) for fault in (await play.facts("faults"))["faults"] if is_false_win(fault)]
    findings += [_unproven(play, attempt) for attempt in missed[:1]]
    if play.profile.goal_kind == "ending" and not missed:
        findings += _story_findings(play, goal)
    # With two players, each seat's win is the other's loss.
    if play.definition.rules.lose and play.profile.players == 1 and not missed and not await play.facts("canLose"):
        message = "rules.lose is declared, but idling, random input and a search all failed to lose."
        findings.append(play.in_code(message, r"rt\.lose\(", pointer=f"{_RULES}/lose", tune="harder"))
    advice = await play.facts("adviceFault")
    findings += await _replay_findings(play, goal["attempts"])
    return [play.fault(advice, severity="error" if findings else "warning"), *findings] if advice else findings
