"""proof/index.html: each gate's result, a filmstrip of the proof, and the bots' progress."""

import base64

from jinja2 import Environment, StrictUndefined

from playproof.contracts.source import Source
from playproof.contracts.verdict import Proof
from playproof.runtime.toolchain import RUNTIME

WIDTH, HEIGHT = 720, 240


def report(source: Source | None, proof: Proof) -> str:
    points = [point for curve in proof.curves for point in curve.points]
    longest, highest = (max([point[axis] for point in points] + [1e-9]) for axis in (0, 1))
    lines = [
        (curve, " ".join(f"{x / longest * WIDTH:.1f},{HEIGHT - y / highest * HEIGHT:.1f}" for x, y in curve.points))
        for curve in reversed(proof.curves)  # the proof is first, and is drawn on top
    ]
    template = (RUNTIME / "report.html").read_text(encoding="utf-8")
    return (
        Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
        .from_string(template)
        .render(
            game=source and source.game.game_definition,
            proof=proof,
            verdict=proof.verdict,
            film=[(seconds, base64.b64encode(image).decode()) for seconds, image in proof.film],
            chart={"lines": lines, "width": WIDTH, "height": HEIGHT, "longest": longest, "highest": highest},
        )
    )
