"""A batch's trials as a table, for Parquet and CSV."""

import csv
import io
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from playproof.bench.experiments.analysis import RATES
from playproof.contracts.batch import Trial
from playproof.contracts.run import FINAL

_COLUMNS = {
    pa.string(): "id brief variant status error_code reason title archetype tick_model expected_archetype "
    "expected_tick_model tier language unmet failed_gates run_id game_id source_hash dump_path",
    pa.int64(): "row repeat seed fail_count calls input_tokens output_tokens cached_tokens",
    pa.float64(): "cost seconds model_seconds gate_seconds",
    pa.bool_(): "succeeded first_try nothing_unmet escalated",
}
_FIRST = ("row", "id", "brief", "variant", "repeat", "status", "succeeded", "first_try", "nothing_unmet", "fail_count")
_TYPES = {name: kind for kind, names in _COLUMNS.items() for name in names.split()}
SCHEMA = pa.schema({name: _TYPES[name] for name in dict.fromkeys([*_FIRST, *_TYPES])})
_STARTS_A_FORMULA = tuple("=+-@＝＋－＠")


def _row(trial: Trial) -> dict[str, Any]:
    run, brief = trial.outcome, trial.brief
    rates = {name: measure(run) if run.status in FINAL else None for name, measure in RATES.items()}
    return (
        dict(trial)
        | dict(brief)
        | dict(run)
        | rates
        | {"succeeded": rates["final"], "expected_archetype": brief.archetype, "expected_tick_model": brief.tick_model}
        | {"unmet": "; ".join(run.unmet), "failed_gates": " ".join(sorted({each.gate for each in run.failures}))}
    )


def table(trials: list[Trial]) -> pa.Table:
    return pa.Table.from_pylist(list(map(_row, trials)), SCHEMA)


def as_parquet(rows: pa.Table) -> bytes:
    pq.write_table(rows, packed := io.BytesIO(), compression="zstd")
    return packed.getvalue()


def _inert(value: object) -> object:
    is_formula = isinstance(value, str) and (value.lstrip().startswith(_STARTS_A_FORMULA) or value[:1] in ("\t", "\r"))
    return f"'{value}" if is_formula else value


def as_csv(rows: pa.Table) -> bytes:
    """Text that a spreadsheet would run gets a leading apostrophe. The BOM makes Excel read it as UTF-8."""
    writer = csv.writer(text := io.StringIO())
    writer.writerow(rows.column_names)
    writer.writerows(map(_inert, row.values()) for part in rows.to_batches(1024) for row in part.to_pylist())
    return text.getvalue().encode("utf-8-sig")
