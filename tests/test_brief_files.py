"""Brief files, as people really save them, and the tables that a batch exports."""

import csv
import io
import json
from collections import Counter

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playproof import BadInput
from playproof.bench.experiments import tables
from playproof.bench.experiments.briefs import SUITE, from_file, from_list
from playproof.contracts.archetypes import ARCHETYPES
from playproof.contracts.batch import MAX_BRIEFS, Brief, Outcome, Trial

TEXTS = ['snake, with "walls"; fast', "打地鼠，三条命", "=1+1 quiz"]
CLEAN = 'id,brief\n1,"snake, with ""walls""; fast"\n2,打地鼠，三条命\n3,=1+1 quiz\n'
SEMICOLONS = 'ID;Brief\n1;"snake, with ""walls""; fast"\n2;打地鼠，三条命\n3;=1+1 quiz\n'


def read(tmp_path, name, content):
    (path := tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return from_file(path)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CLEAN),
        ("A.CSV", "\ufeff" + CLEAN.replace("\n", "\r\n")),
        ("a.csv", CLEAN.replace("\n", "\r")),
        ("a.csv", "sep=;\n" + SEMICOLONS),
        ("a.csv", "Briefs;\n;\n" + SEMICOLONS.replace("\n2", "\n;\n\n2") + ";\n"),
        ("a.csv", CLEAN.replace("\n", ",,\n").replace("brief", ' " Prompt "')),
        ("a.csv", CLEAN.replace("\n3", "\n\ufeffid,brief\n3")),
        ("a.csv", 'Prompts\n\nbrief\n"snake, with ""walls""; fast"\n打地鼠，三条命\n""\n=1+1 quiz'),
        ("a.csv", "brief\n" + "\n".join(TEXTS)),
        ("a.tsv", "notes\tbrief\n" + "".join(f"\t{each}\n" for each in TEXTS)),
        ("a.txt", "\ufeff# mine\r\n\r\n  " + " \r\n".join(TEXTS) + "\r\n\x1a"),
        ("a.jsonl", f'{json.dumps(TEXTS[0])}\n\n{{"Brief": "{TEXTS[1]}", "more": 1}}\r\n{{"prompt": "{TEXTS[2]}"}}'),
    ],
)
def test_they_give_the_same_briefs(name, content, tmp_path):
    assert [each.brief for each in read(tmp_path, name, content)] == TEXTS


def test_parquet_keeps_its_labels_and_skips_empty_rows(tmp_path):
    columns = {
        "Id": [7, None],
        "Brief": ["pong", None],
        "Tick Model": ["realtime", None],
        "archetype": [["pong"], None],
    }
    pq.write_table(pa.table(columns), tmp_path / "a.parquet")
    assert from_file(tmp_path / "a.parquet") == [Brief(brief="pong", id="7", tick_model="realtime", archetype="pong")]


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        ("a.csv", CLEAN.encode("utf-16"), "not in UTF-8"),
        ("a.txt", "pong".encode("utf-16-le"), "not in UTF-8"),
        ("a.csv", CLEAN.encode("gbk"), "not in UTF-8"),
        ("a.csv", "pong\nsnake\n", 'no column named "brief"'),
        ("a.csv", "id,brief\n1,pong\n2,snake, but fast\n", "line 3, has more cells"),
        ("a.csv", 'id,brief\n1,"pong\n2,snake\n', "line 2, cannot be read"),
        ("a.csv", "id,brief\n1,\n", "line 2: The brief is empty"),
        ("a.csv", "prompt,request\na,b\n", "could be the same column"),
        ("a.csv", "id,brief\n", "holds no brief"),
        ("a.txt", "id,brief\n1,pong\n", "looks like a table"),
        ("a.txt", "pong\n" + "x" * 32_001, "line 2: The brief has 32,001 characters"),
        ("a.txt", "pong\n" * (MAX_BRIEFS + 1), "over 100,000 briefs"),
        ("a.jsonl", '{\n"brief": "pong"\n}', "line 1, is not one whole JSON value"),
        ("a.jsonl", '{"text": "pong"}', 'no "brief" among: text'),
        ("a.jsonl", '{"brief": 5}', "not text"),
        ("a.jsonl", '"\\ud800"', "not valid UTF-8"),
        ("a.parquet", "pong", "not a whole Parquet file"),
        ("a.xlsx", "PK", "CSV UTF-8"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_or_an_error_that_names_the_cause(name, content, says, tmp_path):
    with pytest.raises(BadInput, match=says):
        read(tmp_path, name, content)


BRIEFS = st.text(st.sampled_from("ab ,;|\t\"'\n#=猫\u2028"), max_size=12).map(str.strip).filter(bool)


@given(st.lists(BRIEFS, min_size=1, max_size=5), st.sampled_from(",;\t|"), st.booleans())
def test_whatever_a_csv_writer_writes_is_read_back(tmp_path_factory, texts, separator, with_ids):
    rows = [["id", "brief"], *enumerate(texts)]
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(row[not with_ids :] for row in rows)
    assert [each.brief for each in read(tmp_path_factory.getbasetemp(), "any.csv", text.getvalue())] == texts


def test_a_label_has_one_spelling():
    briefs = from_list({"brief": "a\xa0quiz", "tier": tier} for tier in ("easy", "Easy. ", "ｅａｓｙ"))
    assert {(each.brief, each.tier) for each in briefs} == {("a quiz", "easy")}


def test_an_endless_list_is_refused():
    with pytest.raises(BadInput, match="over 100,000"):
        from_list(iter(lambda: "pong", None))


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "＝1"])
def test_a_formula_stays_text_in_the_csv_and_whole_in_parquet(text):
    outcome = Outcome(run_id="run", status="failed", title=text, reason=text, unmet=[text])
    rows = tables.table(
        [Trial(row=1, repeat=1, variant=text, seed=1, brief=Brief(brief=text, id=text), outcome=outcome)]
    )
    (row,) = csv.DictReader(io.StringIO(tables.as_csv(rows).decode("utf-8-sig")))
    assert {row[name] for name in ("brief", "id", "variant", "title", "reason", "unmet")} == {f"'{text}"}
    assert pq.read_table(io.BytesIO(tables.as_parquet(rows)))["brief"].to_pylist() == [text]


def test_the_suite_is_what_the_docs_say():
    suite = from_file(SUITE)
    assert len({each.brief for each in suite}) == len({each.id for each in suite}) == 120
    assert set(Counter((each.tier, each.language) for each in suite).values()) == {20}
    assert sum(each.archetype == "generic" for each in suite) == 40
    assert {each.archetype for each in suite} == set(ARCHETYPES)
