import pytest

from playproof import BadInput, Studio
from playproof.studio.saved_settings import save
from playproof.studio.settings import Settings

A, B, OPENAI = "http://127.0.0.1:1/v1", "http://127.0.0.1:2/v1", "https://api.openai.com/v1"


@pytest.fixture
def load(tmp_path, monkeypatch):
    def loader(given=None, file="", **environment):
        (tmp_path / "config.toml").write_text(file, encoding="utf-8-sig")
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        return Settings.load({"home": tmp_path, **(given or {})})

    return loader


def test_arguments_beat_variables_which_beat_the_file(load):
    file = 'model = "file"\ntimeout = 5\nmax_cost = 3'
    settings = load({"model": "flag"}, file, PLAYPROOF_MODEL="variable", PLAYPROOF_TIMEOUT="7")
    assert (settings.model, settings.timeout, settings.max_cost) == ("flag", 7, 3)


@pytest.mark.parametrize(
    ("given", "file", "environment", "expected"),
    [
        ({}, "", {"OPENAI_API_KEY": "k"}, (OPENAI, "k")),
        ({}, "", {"OPENAI_API_KEY": "k", "OPENAI_BASE_URL": A}, (A, "k")),
        ({"base_url": A}, "", {"OPENAI_API_KEY": "k"}, (A, None)),
        ({"base_url": A}, "", {"PLAYPROOF_API_KEY": "k"}, (A, "k")),
        ({"base_url": B}, "", {"PLAYPROOF_API_KEY": "k", "PLAYPROOF_BASE_URL": A}, (B, None)),
        ({"base_url": B}, f'base_url = "{A}"\napi_key = "k"', {}, (B, None)),
        ({"base_url": B}, 'api_key = "k"', {}, (B, None)),
        ({"base_url": A + "/"}, f'base_url = "{A}"\napi_key = "k"', {}, (A + "/", "k")),
    ],
)
def test_a_key_goes_only_to_the_endpoint_it_was_set_for(given, file, environment, expected, load):
    endpoint = load(given, file, **environment).endpoint()
    assert (endpoint.base_url, endpoint.api_key) == expected
    assert "'k'" not in repr(endpoint)


def test_a_model_elsewhere_gets_its_own_key_or_none(load):
    file = f"""
        models.priced.price = {{input = 1, output = 2}}
        models.keyless.base_url = "{B}"
        models."with.key" = {{base_url = "https://api.deepseek.com", api_key_env = "ELSEWHERE"}}"""
    endpoint = load({"base_url": A, "api_key": "k", "provider": "vllm"}, file, ELSEWHERE="e").endpoint()
    found = [endpoint.of(name) for name in ("any", "priced", "keyless", "with.key")]
    assert [(each.api_key, each.provider) for each in found] == [
        ("k", "vllm"),
        ("k", "vllm"),
        (None, "plain"),
        ("e", "deepseek"),
    ]


def test_the_settings_screen_moves_no_key_to_another_url(load, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    before = load({}, f'base_url = "{A}"\napi_key = "for-a"\n# mine')
    save(tmp_path, {"base_url": B, "model": "m"}, None)
    assert [Settings.load({"home": tmp_path, "base_url": url}).endpoint().api_key for url in (A, B)] == ["for-a", None]
    assert "# mine" in (tmp_path / "config.toml").read_text()
    save(tmp_path, {"base_url": A, "model": "m"}, "newer")
    assert before.as_saved().endpoint().api_key == "newer"
    with pytest.raises(BadInput, match="not for it"):
        load({}, 'models.m.api_key_env = "KEY"').with_model(B, None, model="m")


def test_a_providers_name_stays_with_its_endpoint(load):
    assert load({"base_url": B}, f'base_url = "{A}"\nprovider = "deepseek"').endpoint().provider == "plain"


def test_a_table_comes_from_a_variable_as_json(load):
    assert load(PLAYPROOF_MODEL="m", PLAYPROOF_ROLE_MODELS='{"logic": "big"}').role_models == {"logic": "big"}
    with pytest.raises(BadInput, match="must be JSON"):
        load(PLAYPROOF_ROLE_MODELS="logic=big")


def test_another_url_for_one_run_does_not_get_the_studios_key():
    assert Studio(api_key="k")._settings({"base_url": B}).endpoint().api_key is None


@pytest.mark.parametrize(
    ("given", "file", "says"),
    [
        ({}, "modle = 1", '"modle" is wrong: there is no such setting'),
        ({}, "model = ", "not valid TOML"),
        ({"timeout": "soon"}, "", '"timeout" is wrong'),
        ({"base_url": "https://me:secret@host/v1"}, "", "no key or password"),
        ({"api_key": "sk-“secret”"}, "", "paste it again"),
        ({"strong_model": "big"}, "", "None of them can be the composer"),
        ({"role_models": {"logic": "big"}}, "", "needs a first model"),
        ({"model": "m", "role_models": {"coder": "big"}}, "", '"role_models.coder" is wrong'),
        ({"provider": "olama"}, "", 'The nearest is "ollama"'),
        ({}, "[models.m]\nprice = {input = -1, output = 1}", '"models.m.price.input" is wrong'),
        ({}, '[models.m]\napi_key = "secret"', '"models.m.api_key" is wrong'),
    ],
)
def test_a_bad_setting_is_named(given, file, says, load):
    with pytest.raises(BadInput, match=says) as raised:
        load(given, file)
    assert "secret" not in str(raised.value)
