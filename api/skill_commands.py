"""`playproof skills`."""

from typing import Annotated

import typer

from playproof.options import Game, Json

skills = typer.Typer(help="List what has been learnt: debug skills, and recipes of your own.", rich_markup_mode=None)


@skills.callback(invoke_without_command=True)
def list_skills(context: typer.Context, as_json: Json = False) -> None:
    if not context.invoked_subcommand:
        from playproof import terminal
        from playproof.studio.cookbook import Cookbook
        from playproof.studio.settings import Settings
        from playproof.studio.skills import Skills

        folder = Settings.load().skills_folder
        terminal.show_skills(folder, Skills(folder).all(), Cookbook(folder).recipes(), as_json)


@skills.command()
def curate(as_json: Json = False) -> None:
    """Keep each repair that turned a gate green as a skill, for later repairs to see."""
    from playproof import terminal
    from playproof.client import Studio

    studio = Studio()
    added = studio.curate_skills()
    if as_json:
        terminal.print_json([skill.model_dump() for skill in added])
    else:
        terminal.out.print(f"{len(added)} new skill{'s' * (len(added) != 1)} in {studio.settings.skills_folder}.")


@skills.command()
def promote(
    game: Game,
    name: Annotated[str, typer.Argument(help="What briefs will call it, such as crab-race.")],
    about: Annotated[str | None, typer.Option(help="Its core loop in a line, by which a model chooses it.")] = None,
    as_json: Json = False,
) -> None:
    """Keep a passing game as a recipe of your own."""
    from playproof import terminal
    from playproof.client import Studio

    with Studio() as studio:
        path = studio.promote(game, name, about)
    if as_json:
        terminal.print_json({"name": name, "path": path})
    else:
        terminal.out.print(f"The recipe is in {path}.")
