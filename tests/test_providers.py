"""What providers really do, played by a scripted server. Calls go through a real line, journal and store."""

import asyncio
import json
import threading
import time
from email.utils import formatdate

import pytest
from scripted import Raw, calling, completion, streamed

from playproof.contracts.errors import Blocked, OverBudget
from playproof.contracts.run import RunState
from playproof.contracts.trace import Message, Usage
from playproof.studio import tools
from playproof.studio.home import Home
from playproof.studio.models.line import Line
from playproof.studio.models.providers import provider_at
from playproof.studio.replies.reading import json_object
from playproof.studio.request import new_state
from playproof.studio.settings import Settings
from playproof.studio.store import Store

NOW = {"retry-after": "0"}
PRICED = {"cheap": {"price": {"input": 1, "cached": 0.1, "output": 10}}}


class Caller:
    def __init__(self, path, server, tier="stage1", **given):
        self.server, self.tier, self.store = server, tier, Store(path)
        self.settings = Settings.load({"home": path, **server.settings, **given})
        self.home, self.request = Home(path, path), new_state("make", "b", self.settings, self.store).request
        self.store.checkpoint(RunState(run_id="run", game_id="game", request=self.request))
        self.count = 0

    async def one(self, text="Say json.", tools=()):
        self.count += 1
        line = Line(
            "run", str(self.count), self.request, self.request.model, self.tier, self.settings.endpoint(), self.home
        )
        return await line.ask("other", lambda: [Message(role="user", content=text)], not tools, list(tools))

    def ask(self, *arguments, **named):
        return asyncio.run(self.one(*arguments, **named))

    def at_once(self, count):
        async def all_of_them():
            return await asyncio.gather(*(self.one() for _ in range(count)), return_exceptions=True)

        return asyncio.run(all_of_them())

    @property
    def calls(self):
        return self.store.calls("run")

    @property
    def options(self):
        return {
            key: value
            for key, value in self.server.requests[-1].body.items()
            if key not in ("model", "messages", "stream", "tools")
        }


@pytest.fixture
def caller(tmp_path, scripted, monkeypatch):
    def make(*replies, **settings):
        return Caller(tmp_path, scripted(other=list(replies or ["ok"])), **settings)

    return make


JSON_MODE = {"response_format": {"type": "json_object"}}
NO_TEMPLATE_THINKING = {"chat_template_kwargs": {"enable_thinking": False}}


@pytest.mark.parametrize(
    ("provider", "options"),
    [
        ("deepseek", {"max_tokens": 16000, "thinking": {"type": "disabled"}, **JSON_MODE}),
        ("minimax", {"max_completion_tokens": 16000}),
        ("openai", {"max_completion_tokens": 16000, "reasoning_effort": "none", **JSON_MODE}),
        ("openrouter", {"max_tokens": 16000, "reasoning": {"effort": "none"}}),
        ("ollama", {"max_tokens": 16000, "reasoning_effort": "none", **JSON_MODE}),
        ("vllm", {"max_tokens": 16000, **NO_TEMPLATE_THINKING, **JSON_MODE}),
        ("llama.cpp", {"max_tokens": 16000, **NO_TEMPLATE_THINKING, **JSON_MODE}),
        (None, {"max_tokens": 16000}),
    ],
)
def test_each_provider_is_sent_what_it_takes(provider, options, caller):
    line = caller(provider=provider)
    line.ask()
    assert line.options == options


def test_a_provider_is_known_by_its_url():
    urls = [
        "https://api.deepseek.com",
        "https://api.minimaxi.com/v1",
        "http://box:11434/v1",
        "http://api.openai.com.example/v1",
    ]
    assert [provider_at(url) for url in urls] == ["deepseek", "minimax", "ollama", "plain"]


@pytest.mark.parametrize(
    ("provider", "with_tools", "expected"),
    [("deepseek", True, {}), ("openai", False, {}), ("openai", True, {"reasoning_effort": "none"})],
)
def test_the_strong_model_thinks_unless_its_tools_forbid_it(provider, with_tools, expected, caller):
    line = caller(provider=provider, tier="stage2")
    line.ask(tools=tools.schemas(tools.TOOLS) if with_tools else ())
    assert {
        key: line.options[key] for key in line.options.keys() & {"thinking", "reasoning_effort", "tool_choice"}
    } == expected


def test_an_option_that_is_refused_is_not_sent_again(caller):
    def fussy(request):
        if "max_tokens" in request.body:
            return Raw(400, {"error": {"message": "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'."}})
        return (
            Raw(400, {"error": "This response_format type is unavailable"})
            if "response_format" in request.body
            else "ok"
        )

    line = caller(fussy, provider="vllm")
    assert [line.ask().text, line.ask().text] == ["ok", "ok"]
    assert (len(line.calls), line.options) == (4, {"max_completion_tokens": 16000, **NO_TEMPLATE_THINKING})


def test_keep_alive_lines_do_not_put_off_the_deadline(caller):
    line = caller(Raw(body=completion("late"), blank_lines=600), Raw(body=completion("ok"), blank_lines=1), timeout=0.7)
    assert line.ask().text == "ok"
    assert line.calls[0].error == "no reply within 0.7 s"


@pytest.mark.parametrize(
    "body",
    [
        "",
        "\n\n",
        {"error": {"message": "upstream failed", "code": 502}},
        completion("looks fine") | {"error": {"message": "upstream failed"}},
        completion("looks fine") | {"base_resp": {"status_code": 1002}},
        {"usage": {"prompt_tokens": 5}},
        {"choices": []},
        completion("   \n"),
        completion("half", finish="error"),
        completion("", prompt_tokens=0, completion_tokens=0),
        [],
    ],
    ids=range(11),
)
def test_http_200_can_be_a_failure(body, caller, monkeypatch):
    line = caller(Raw(body=body), Raw(body=completion("ok") | {"base_resp": {"status_code": 0}}))
    monkeypatch.setattr("playproof.studio.models.line.LONGEST_WAIT", 0)
    assert line.ask().text == "ok"
    assert [bool(call.error) for call in line.calls] == [True, False]


@pytest.mark.parametrize(
    ("response", "code"),
    [
        (Raw(200, "<!doctype html><title>New API</title>"), "not_an_api"),
        (Raw(200, completion("") | {"base_resp": {"status_code": 1008}}), "no_money"),
        (Raw(200, {"base_resp": {"status_code": 1004}}), "bad_key"),
        (Raw(402, {"error": {"message": "Insufficient Balance"}}), "no_money"),
        (Raw(403, {"error": {"code": "insufficient_user_quota"}}), "no_money"),
        (Raw(429, {"error": {"code": "insufficient_quota"}}), "no_money"),
        (Raw(503, {"error": {"code": "model_not_found"}}), "unknown_model"),
        (Raw(429, "{}", {"retry-after": "3600"}), "provider_down"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_bodys_code_is_read_before_the_status(response, code, caller):
    line = caller(response)
    with pytest.raises(Blocked) as raised:
        line.ask()
    assert (raised.value.code, len(line.server.requests)) == (code, 1)


def test_every_attempt_is_recorded_and_the_library_adds_none(caller):
    line = caller(Raw(500, "{}", NOW))
    with pytest.raises(Blocked, match="4 times"):
        line.ask()
    assert len(line.server.requests) == len(line.calls) == 4


@pytest.mark.parametrize(
    ("header", "least"), [(lambda: "1.2", 1.2), (lambda: formatdate(time.time() + 2.5), 1.2)], ids=["seconds", "date"]
)
def test_retry_after_is_honoured(header, least, caller):
    line = caller(lambda _: Raw(429, "{}", {"retry-after": header()}), "ok")
    line.ask()
    assert line.server.requests[1].at - line.server.requests[0].at >= least


def test_concurrency_backs_off_to_what_the_provider_takes(caller):
    places = threading.Semaphore(4)

    def limited(_):
        if not places.acquire(blocking=False):
            return Raw(429, "{}", {"retry-after": "0.05"})
        time.sleep(0.1)
        places.release()
        return "ok"

    line = caller(limited, max_tokens=10**7, concurrency=32)
    assert [reply.text for reply in line.at_once(60)] == ["ok"] * 60
    assert 0 < sum(bool(call.error) for call in line.calls) < 60


@pytest.mark.parametrize(
    "body",
    [
        completion("", "length"),
        completion('{"a": 1}', "length"),
        completion('{"a": 1}', "stop", completion_tokens=16000),
    ],
    ids=["all thinking", "cut", "cut and mislabelled"],
)
def test_a_reply_that_reached_the_cap_is_marked(body, caller):
    assert caller(Raw(body=body)).ask().truncated


@pytest.mark.parametrize(
    ("body", "cached"),
    [
        (completion("ok", prompt_tokens_details=None, prompt_cache_hit_tokens=700), 700),
        (completion("ok", prompt_cache_hit_tokens=0), 600),
        (completion("ok") | {"timings": {"cache_n": 900}}, 900),
        (completion("ok", prompt_tokens_details={"cached_tokens": 0}), 0),
        (completion("ok", prompt_tokens_details=None), None),
    ],
    ids=range(5),
)
def test_the_largest_cache_field_counts_and_silence_is_priced_as_a_miss(body, cached, caller):
    usage, hits = caller(Raw(body=body), models=PRICED).ask().usage, cached or 0
    assert (usage.cached_tokens, usage.cost) == (cached, pytest.approx((1000 - hits + 0.1 * hits + 2000) / 1e6))


@pytest.mark.parametrize(
    ("settings", "usage", "cost"),
    [
        ({"model": "gpt-6-luna", "provider": "openai"}, {}, (400 * 0.1 + 600 * 0.01 + 200 * 0.5) / 1e6),
        (
            {
                "model": "gpt-6-luna",
                "provider": "openai",
                "models": {"gpt-6-luna": {"price": {"input": 0, "output": 5}}},
            },
            {},
            0.001,
        ),
        ({"provider": "openrouter"}, {"cost": 0.0123}, 0.0123),
        ({"provider": "openai"}, {}, None),
        ({"model": "gpt-6-luna"}, {}, None),
    ],
    ids=["listed", "own", "billed", "unlisted", "alias at a gateway"],
)
def test_a_price_is_billed_or_own_or_listed_or_null(settings, usage, cost, caller):
    assert caller(Raw(body=completion("ok", **usage)), **settings).ask().usage.cost == pytest.approx(cost)


def test_zero_tokens_are_not_a_free_call(caller):
    line = caller(Raw(body=completion("ok", prompt_tokens=0, completion_tokens=0, cost=0)), models=PRICED)
    assert line.ask().usage == Usage()
    assert line.store.budget("run").usd_left < 1 - 16000 * 10 / 1e6


def test_a_stream_is_joined_and_its_last_usage_kept(caller):
    pieces = ["<thi", 'nk>{"no": 1}</th', "ink>", '{"yes"', ": 2}"]
    usage = [{"prompt_tokens": 9, "completion_tokens": 1}, {"prompt_tokens": 9, "completion_tokens": 5}]
    line = caller(streamed(*({"role": "assistant", "content": each} for each in pieces), usage=usage), stream=True)
    reply = line.ask()
    assert (json_object(reply.text), reply.usage.output_tokens) == ({"yes": 2}, 5)
    assert line.options["stream_options"] == {"include_usage": True}


def test_a_streamed_tool_call_is_joined(caller):
    first = {"index": 0, "id": "c", "type": "function", "function": {"name": "read", "arguments": '{"pa'}}
    rest = {"index": 0, "type": "function", "function": {"arguments": 'th": "a"}'}}
    deltas = [{"reasoning_content": "Hm"}, {"reasoning_content": "m."}, {"tool_calls": [first]}, {"tool_calls": [rest]}]
    extras = caller(streamed(*deltas, finish="tool_calls"), stream=True).ask().extras
    assert extras == {
        "reasoning_content": "Hmm.",
        "tool_calls": [first | {"function": {"name": "read", "arguments": '{"path": "a"}'}}],
    }


@pytest.mark.parametrize(
    "cut",
    [streamed({"content": "{}"}, finish=None), Raw(body="data: {", headers={"content-length": 99})],
    ids=["ends", "drops"],
)
def test_a_stream_that_stops_early_is_trouble_and_a_plain_body_will_do(cut, caller, monkeypatch):
    monkeypatch.setattr("playproof.studio.models.line.LONGEST_WAIT", 0)
    assert caller(cut, "ok", stream=True).ask().text == "ok"


@pytest.mark.parametrize(
    ("body", "settings"),
    [
        (completion("ok", prompt_tokens=4096), {}),
        (completion("ok", prompt_tokens=2500), {"provider": "ollama"}),
        (completion("ok", prompt_tokens=2500) | {"system_fingerprint": "fp_ollama"}, {}),
    ],
    ids=range(3),
)
def test_a_prompt_that_ollama_cut_blocks_the_run(body, settings, caller):
    line = caller(Raw(body=body), **settings)
    assert line.ask("word " * 2400).text == "ok"
    with pytest.raises(Blocked, match="OLLAMA_CONTEXT_LENGTH"):
        line.ask("word " * 7000)


def as_dear_as_allowed(request):
    sent = len(json.dumps(request.messages))
    return Raw(
        body=completion(
            "ok", prompt_tokens=sent, completion_tokens=request.body["max_tokens"] - 1, prompt_tokens_details=None
        ),
        delay=0.05,
    )


@pytest.mark.parametrize("budget", [0.005, 0.05, 0.2, 0.5, 0.81])
def test_parallel_calls_never_spend_more_than_the_budget(budget, caller):
    line = caller(as_dear_as_allowed, models=PRICED, max_cost=budget)
    assert any(isinstance(each, OverBudget) for each in line.at_once(8))
    assert budget - 0.011 < sum(call.usage.cost for call in line.calls) <= budget


def test_without_a_price_the_budget_is_in_tokens(caller):
    line = caller(as_dear_as_allowed, max_tokens=40_000)
    line.at_once(8)
    assert 39_000 < sum(call.usage.input_tokens + call.usage.output_tokens for call in line.calls) <= 40_000


def test_a_small_budget_that_is_enough_is_enough(caller):
    line = caller(models=PRICED, max_cost=0.03)  # one full reply would cost 0.16
    assert [reply.text for reply in line.at_once(3)] == ["ok"] * 3


def test_what_a_provider_bills_counts_even_with_no_listed_price(caller):
    line = caller(Raw(body=completion("ok", cost=0.25)))
    for _ in range(4):
        line.ask()
    with pytest.raises(OverBudget, match=r"\$1"):
        line.ask()


def test_a_call_that_timed_out_may_be_billed_so_it_counts(caller):
    line = caller(Raw(delay=5), models=PRICED, max_cost=0.165, timeout=0.2)
    with pytest.raises(OverBudget):
        line.ask()
    assert len(line.server.requests) == 1


def test_a_key_that_is_echoed_is_not_kept(caller):
    key = "sk-a/very+secret"
    echoes = [
        Raw(500, json.dumps({"error": key}).replace("/", "\\/"), NOW),
        calling(("read", {"path": key}), note=key),
        f"It is {key}",
    ]
    line = caller(*echoes, api_key=key)
    assert "[key]" in str(line.ask().extras)
    assert line.ask().text == "It is [key]"
    assert "secret" not in str(line.calls)


@pytest.mark.parametrize(("status", "is_held"), [(200, True), (504, True), (429, False), (503, False)])
def test_an_answer_that_may_have_been_lost_on_the_way_counts(status, is_held, caller, monkeypatch):
    monkeypatch.setattr("playproof.studio.models.line.LONGEST_WAIT", 0)
    line = caller(Raw(status, {"error": "oops"}), "ok", models=PRICED)
    line.ask()
    assert (line.store.budget("run").usd_left < 0.9) == is_held


def test_a_server_with_no_room_for_the_cap_gets_a_lower_one(caller):
    full = Raw(
        400,
        {
            "error": "This model's maximum context length is 32768 tokens (17000 in the messages, 16000 in the completion)"
        },
    )
    line = caller(lambda request: full if request.body["max_tokens"] > 15_000 else "ok")
    assert (line.ask().text, line.options["max_tokens"]) == ("ok", 7000)
