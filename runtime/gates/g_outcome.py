import json

from playproof.contracts.verdict import Finding
from playproof.runtime.playtest import Facts, Playtest, in_json

NAME = "G_outcome"
RULE = (
    "A bot must reach the goal, and its inputs are replayed on the shipped game. It follows your autoplay(), "
    "rewinding a little after each loss, and then searches among the controls and moves(), led by `progress` and "
    "hint(). So write a quick autoplay that really wins, in under 5 minutes a level, on any seed (a game of chance is "
    'given many tries). By goalKind: "win", every level is won (a long game: its milestone from the start, and the '
    'win from its endgame); "score", a round ends, or the milestone is reached; "ending", every ending can be '
    'reached and no choice strands the player; "toy", nothing. With two players, each seat can win. If rules.lose '
    "is set, bad play can really lose."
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
    message = (
        f"{aims.get(goal, f'No win was found{seat}')}, so the game is unproven. The best play, on seed "
        f"{attempt['seed']}, {how} {attempt['levelSeconds']:.0f} s into level {level + 1}{where or ''}, at progress "
        f"{attempt['progress']:g} and state {json.dumps(attempt['state'], ensure_ascii=False)}. "
        "Either autoplay() plays badly there, or the rules, numbers or level make it impossible."
    )
    return play.in_hook(message, "autoplay", pointer=f"/gameDefinition/scenes/{level}", reproduce=attempt["recording"])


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


async def check(play: Playtest) -> list[Finding]:
    goal = await play.facts("goal")
    attempts = goal["attempts"]
    missed = [attempt for attempt in attempts if not attempt["reached"]]
    play.unproven_seeds = [attempt["seed"] for attempt in missed]
    findings = [_unproven(play, attempt) for attempt in missed[:1]]
    if play.profile.goal_kind == "ending" and not missed:
        findings += _story_findings(play, goal)
    for attempt, replay in zip(attempts, await play.facts("replays"), strict=True):
        if replay and (replay["hash"] != attempt["hash"] or not replay["latched"]):
            message = (
                "The winning inputs did not give the same end when they were replayed without the bot. autoplay(), "
                "moves() and hint() may only look, and all that changes must live in rt.state or on entities."
            )
            findings.append(play.in_hook(message, "autoplay", reproduce=attempt["recording"]))
            break
    if play.definition.rules.lose and not missed:
        await play.facts("unskilled")  # these bots usually lose, which spares a search
        if not await play.facts("canLose"):
            message = "rules.lose is declared, but idling, random input and a search all failed to lose."
            findings.append(play.in_code(message, r"rt\.lose\(", pointer=f"{_RULES}/lose"))
    if fault := await play.tab.ask("adviceFault"):
        findings.insert(0, play.fault(fault, severity="error" if findings else "warning"))
    return findings
