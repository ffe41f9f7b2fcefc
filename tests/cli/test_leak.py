"""Leakage assessment: small versions of the campaigns in docs/leakage.md."""

import numpy as np
import pytest
from conftest import figures
from scalib.metrics import Ttest
from scipy.stats import ttest_ind


def orders_that_leak(campaign):
    return [order for order, t in enumerate(campaign["max_t"], 1) if t > campaign["threshold"]]


def alone(memgrove, core, traces, *words, **settings):
    return memgrove("leak", "--core", core, *words, leak__traces=traces, **settings).result["core"]


@pytest.mark.parametrize("architecture", ["serial", "round", "pipelined"])
def test_unmasked_aes_leaks_at_once_and_gives_up_its_key(memgrove, architecture):
    core = alone(memgrove, f"aes-encrypt-{architecture}", 6000)
    first = core["history"][0]
    assert first["traces"] == 100
    assert first["max_t"][0] > core["threshold"]
    assert first["key_bytes_recovered"] == 0
    assert (core["key_bytes_recovered"], core["rank_bits"]) == (16, 0)


@pytest.mark.parametrize("core", ["prince-round", "qarma-round"])
def test_the_ciphers_of_meas_give_up_a_key_that_is_held_fixed(memgrove, core):
    assert alone(memgrove, core, 3000)["key_bytes_recovered"] == 8


@pytest.mark.parametrize("masking", ["dom1", "ti"])
def test_a_masked_core_holds_unless_its_masks_are_bad(memgrove, masking):
    core = f"aes-encrypt-serial-{masking}"
    fresh = alone(memgrove, core, 6000)
    assert 1 not in orders_that_leak(fresh)
    assert fresh["key_bytes_recovered"] == 0
    for randomness in ("zero", "repeated"):
        assert 1 in orders_that_leak(alone(memgrove, core, 1000, leak__randomness=randomness))


def test_masking_of_order_d_fails_at_the_next_order(memgrove):
    assert orders_that_leak(alone(memgrove, "aes-sbox-dom1", 50_000))[0] == 2
    assert orders_that_leak(alone(memgrove, "aes-sbox-dom2", 500_000))[0] == 3


def test_random_against_random_shows_nothing(memgrove):
    for noise in (0, 2):
        settings = {"leak__classes": "random-random", "leak__noise": noise}
        assert orders_that_leak(alone(memgrove, "aes-encrypt-serial", 5000, **settings)) == []


def test_noise_has_its_level(memgrove, tmp_path):
    for noise in (0, 10):
        alone(memgrove, "aes-encrypt-round", 2000, "--export", f"noise{noise}", leak__noise=noise)
    quiet, noisy = (np.load(tmp_path / f"noise{noise}/core/traces.npy") for noise in (0, 10))
    assert np.std(noisy - quiet) == pytest.approx(10, rel=0.03)


def test_exported_traces_give_the_same_t_in_scipy_and_scalib(memgrove, tmp_path):
    core = alone(memgrove, "aes-encrypt-serial", 3000, "--export", "out")
    arrays = {path.stem: np.load(path) for path in (tmp_path / "out/core").iterdir()}
    traces, labels = arrays["traces"], arrays["labels"]
    assert traces.shape == (3000, core["samples"])
    assert len(np.unique(arrays["inputs"][labels == 0], axis=0)) == 1
    assert len(np.unique(arrays["outputs"], axis=0)) == 1 + labels.sum()
    assert len(np.unique(arrays["keys"], axis=0)) == 1

    def prepared(label, order):
        samples = traces[labels == label].astype(float)
        centred = samples - samples.mean(axis=0)
        return [samples, centred**2, (centred / samples.std(axis=0)) ** order][min(order, 3) - 1]

    for order, ours in enumerate(core["t"], 1):
        theirs = ttest_ind(prepared(0, order), prepared(1, order), equal_var=False).statistic
        assert ours == pytest.approx(theirs, abs=1e-6)
    scalib = Ttest(d=4)
    scalib.fit_u(traces, labels)
    # SCALib divides a variance by n, where Welch has n - 1.
    assert np.array(core["t"]) == pytest.approx(scalib.get_ttest(), rel=1e-3, abs=1e-6)
    assert "not empty" in memgrove("leak", "--export", "out", status=2).err


def test_the_threads_change_nothing(memgrove):
    one, three = (memgrove("leak", "--core", "qarma-round", "-j", jobs).result for jobs in (1, 3))
    assert figures(one) == figures(three)
    assert figures(one) != figures(memgrove("leak", "--core", "qarma-round", seed=2).result)


def inside(memgrove, scheme, writes, **settings):
    defaults = {"engine__core": "round", "leak__traces": 100, "leak__noise": 1}
    settings = defaults | settings
    return memgrove("leak", protection__scheme=scheme, leak__writes=writes, **settings).result


def test_an_observer_of_the_platform_learns_the_key_of_sit_and_not_of_elm(memgrove):
    sit = inside(memgrove, "sit", 5000)
    assert sit["key_bytes_recovered"] == 16
    assert sit["audit"]["passive"][-1] == sit["max_inputs_per_key"]
    assert sit["audit"]["passive"][-1] > 1.5 * sit["audit"]["passive"][-2]
    elm = inside(memgrove, "elm2", 2000)
    assert not elm["platform"]["core_output_known"]
    assert elm["audit"]["passive"][-1] > 1.5 * elm["audit"]["passive"][-2]


def test_sundaes_key_stream_gives_up_its_key_and_that_of_lbbb_does_not(memgrove):
    sundae, lbbb = (inside(memgrove, s, 3000, protection__depth=1) for s in ("sundae", "lbbb"))
    assert (sundae["key_bytes_recovered"], lbbb["key_bytes_recovered"]) == (16, 0)
    assert not lbbb["platform"]["core_output_known"]


@pytest.mark.parametrize(("scheme", "reason"), [("tec", "--core ascon-3"), ("merkle", "no cipher")])
def test_a_tree_without_a_block_cipher_is_refused(memgrove, scheme, reason):
    assert reason in memgrove("leak", protection__scheme=scheme, status=2).err


def test_the_observer_finds_the_cipher_however_long_memory_takes(memgrove):
    uncached = inside(memgrove, "sit", 4000, engine__metadata_cache=0, protection__depth=3)
    assert uncached["key_bytes_recovered"] == 16


def test_masks_alone_defeat_the_attack_on_the_platform(memgrove):
    settings = {"engine__core": "serial", "engine__masking": "dom1", "protection__depth": 1}
    found = inside(memgrove, "sit", 2000, **settings)
    assert (found["key_bytes_modelled"], found["key_bytes_recovered"]) == (16, 0)


def test_fresh_keys_defeat_the_attack_that_fits_an_open_meas(memgrove):
    meas = inside(memgrove, "meas-v2", 5000, protection__depth=2)
    assert (meas["platform"]["key_bytes_modelled"], meas["key_bytes_recovered"]) == (8, 0)
    writes = [each["writes"] for each in meas["templates"]]
    assert 2 * writes[0] < writes[1] < writes[2] / 2


@pytest.mark.parametrize(
    ("scheme", "arity", "order", "bounds"),
    [("meas-v2", 4, 1, (8, 18)), ("meas-v2", 2, 2, (6, 16)), ("meas-v1", 4, 1, (1, 3))],
)
def test_meas_keeps_each_key_within_its_bound(memgrove, scheme, arity, order, bounds):
    geometry = {"protection__arity": arity, "protection__order": order, "protection__depth": 3}
    audit = inside(memgrove, scheme, 100, leak__noise=0, **geometry)["audit"]
    assert (audit["bound"], audit["bound_with_tampering"]) == bounds
    assert (audit["passive"][-1], audit["tampering"][-1]) == bounds
    assert audit["restarts_with_flag"][-1] <= bounds[1]
    assert audit["restarts"][-1] >= audit["requests"][-1]


def test_what_cannot_be_assessed_is_refused(memgrove):
    assert "aes-encrypt-serial" in memgrove("leak", "--core", "aes-encrypt-seria", status=2).err
    assert "no cipher" in memgrove("leak", protection__scheme="none", status=2).err
