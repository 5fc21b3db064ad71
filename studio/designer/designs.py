"""The store's part of a project: its label, its conversation and its builds."""

from typing import Any

from playproof.contracts.designer import Build
from playproof.contracts.run import RunResult, RunState
from playproof.studio.database import Database
from playproof.studio.designer.log import Log
from playproof.studio.designer.workspace import Workspace, game_hash


def talk_id(project: str) -> str:
    """What a project's turns have in place of a game's id."""
    return f"design-{project}"


class Designs:
    def __init__(self, db: Database) -> None:
        self._db = db

    def log(self, project: str) -> Log:
        return Log(self._db, project)

    def touch(self, project: str, label: str | None = None) -> None:
        self._db.execute(
            "INSERT INTO projects (name, label) VALUES (?1, coalesce(?2, ''))"
            " ON CONFLICT DO UPDATE SET label = coalesce(?2, label), updated_at = excluded.updated_at",
            *(project, label),
        )

    def known(self) -> dict[str, tuple[str, str]]:
        """Each one's label and time."""
        return {row[0]: (row[1], row[2]) for row in self._db.execute("SELECT name, label, updated_at FROM projects")}

    def busy(self, project: str) -> tuple[str, str] | None:
        """Its turn that has not stopped, and who owns that."""
        query = "SELECT run_id, owner FROM runs WHERE game_id = ? AND status IN ('queued', 'running')"
        row = self._db.execute(query, talk_id(project)).fetchone()
        return row and (row[0], row[1])

    def add_build(self, state: RunState) -> None:
        assert state.request.document
        self._db.execute(
            "INSERT OR REPLACE INTO project_builds (run_id, project, game_id, document_hash) VALUES (?, ?, ?, ?)",
            *(state.run_id, state.request.document.project, state.game_id, state.request.document.hash),
        )

    def has_build(self, run_id: str) -> bool:
        return bool(self._db.value("SELECT 1 FROM project_builds JOIN runs USING (run_id) WHERE run_id = ?", run_id))

    def report(self, run_id: str, report: str) -> None:
        self._db.execute("UPDATE project_builds SET report = ? WHERE run_id = ?", report, run_id)

    def _hash(self, project: str) -> str:
        return game_hash(Workspace(self._db.home, project).survey()[0])

    def builds(self, project: str) -> list[Build]:
        """The newest first, but for those whose game was deleted."""
        rows = self._db.execute(
            "SELECT run_id, status, result, document_hash, report FROM project_builds JOIN runs USING (run_id)"
            " WHERE project = ? ORDER BY project_builds.rowid DESC",
            project,
        ).fetchall()
        now = self._hash(project) if rows else ""
        return [
            Build(
                run_id=run_id,
                status=status,
                game_id=(result := RunResult.model_validate_json(text) if text else None) and result.game_id,
                cost=result.cost if result else None,
                report=report or f"It is {status}.",
                stale=built_from != now,
            )
            for run_id, status, text, built_from, report in rows
        ]

    def origin(self, game_id: str) -> dict[str, Any]:
        """The project that a game was built from, and whether its document has changed since."""
        row = self._db.execute(
            "SELECT project, document_hash FROM project_builds WHERE game_id = ?", game_id
        ).fetchone()
        return {"project": row[0], "stale": row[1] != self._hash(row[0])} if row else {}

    def forget(self, project: str) -> None:
        with self._db.writing():
            for table, column in (("entries", "project"), ("project_builds", "project"), ("projects", "name")):
                self._db.execute(f"DELETE FROM {table} WHERE {column} = ?", project)
