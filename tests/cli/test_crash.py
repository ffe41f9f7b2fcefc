"""What survives a power cut, and what recovery costs."""

import pytest

# A small tree under a smaller cache, on a memory that is slow to accept writes.
STRESS = {
    "protection__size": "16KiB",
    "protection__arity": 4,
    "engine__metadata_cache": 256,
    "memory__device": "nvm",
    "memory__write_queue": 2,
}
TINY_MINORS = {"protection__scheme": "crystalor", "protection__minor_bits": 1}
DESIGNS = {
    "crystalor": TINY_MINORS,
    "crystalor on sit": {
        "protection__scheme": "sit",
        "protection__recovery": "crystalor",
        "protection__counters": "split",
        "protection__minor_bits": 2,
        "protection__leaf": 128,
    },
    "scue": {"protection__recovery": "scue"},
    "anubis": {"protection__recovery": "anubis"},
    "crystalor on sundae": {
        "protection__scheme": "sundae",
        "protection__recovery": "crystalor",
        "protection__counters": "split",
        "protection__minor_bits": 1,
    },
    "scue on sundae": {"protection__scheme": "sundae", "protection__recovery": "scue"},
    "anubis on lbbb": {"protection__scheme": "lbbb", "protection__recovery": "anubis"},
}


def assert_sound(result):
    assert result["recovered"] == result["trials"]
    for field in ("lost_writes", "torn_lines", "damaged_lines", "reused_nonces"):
        assert result[field] == 0, field
    assert result["cuts_in_write"] > 0
    assert result["cuts_in_recovery"] > 0
    if result["config"]["protection"]["counters"] == "split":
        assert result["cuts_in_overflow"] > 0


@pytest.mark.parametrize("update", ["lazy", "eager"])
@pytest.mark.parametrize("design", DESIGNS)
def test_a_cut_at_every_event_loses_nothing(memgrove, design, update):
    result = memgrove("crash", crash__cuts="every", crash__requests=30, crash__attacks=0,
                      protection__update=update, **STRESS, **DESIGNS[design]).result  # fmt: skip
    assert result["trials"] > 200
    assert_sound(result)


@pytest.mark.parametrize("update", ["lazy", "eager"])
@pytest.mark.parametrize("design", DESIGNS)
def test_repeated_cuts_at_random_instants_lose_nothing(memgrove, design, update):
    result = memgrove("crash", crash__trials=200, crash__requests=60, crash__attacks=20,
                      protection__update=update, **STRESS, **DESIGNS[design]).result  # fmt: skip
    assert result["trials"] == 200
    assert_sound(result)
    assert [attack["detected"] for attack in result["attacks"]] == [20, 20, 20]


@pytest.mark.parametrize("update", ["lazy", "eager"])
def test_vault_counters_are_rebuilt_again_and_again_with_no_nonce_reused(memgrove, update):
    # Sixteen busy lines under three levels, each of another arity.
    busy = {"traffic__footprint": 1024, "traffic__write_every": 1, "traffic__requests": 2000}
    result = memgrove("crash", "--traffic", "random", protection__scheme="crystalor",
                      protection__counters="vault", protection__size="512KiB",
                      protection__update=update, memory__device="nvm", engine__metadata_cache=128,
                      crash__requests=400, crash__trials=100, crash__repeats=50, crash__attacks=10,
                      **busy).result  # fmt: skip
    assert_sound(result)
    assert result["cuts_in_overflow"] > 0


def test_morphable_counters_cannot_be_rebuilt(memgrove):
    design = {"protection__scheme": "crystalor", "protection__counters": "morphable"}
    assert "a nonce could repeat" in memgrove("crash", status=2, **design).err


def test_scue_does_not_count_the_counter_of_a_leaf_that_is_not_there(memgrove):
    result = memgrove("crash", protection__recovery="scue", protection__size=192, crash__trials=1)
    assert [attack["detected"] for attack in result.result["attacks"]] == [100, 100, 100]


def test_recovery_runs_in_rtl(memgrove):
    common = {"crash__trials": 30, "crash__requests": 20, "crash__attacks": 2}
    modelled, in_rtl = (
        memgrove("crash", engine__rtl=rtl, **common, **STRESS, **TINY_MINORS).result
        for rtl in ("none", "units")
    )
    assert_sound(in_rtl)
    assert in_rtl["recovery"] == modelled["recovery"]


def test_the_matrix_shows_what_is_lost_without_a_recovery(memgrove):
    run = memgrove("crash", crash__trials=40, crash__attacks=20, memory__device="nvm")
    designs = {design["name"]: design for design in run.result["designs"]}
    assert all(name in run.out for name in designs)
    assert run.result["lost_writes"] == designs["elm2"]["lost_writes"]
    assert run.result["config"]["timing"] == "at"
    for name in ("ae", "sit", "elm2", "meas-v2"):
        assert designs[name]["lost_writes"] > 0
        assert designs[name]["torn_lines"] > 0
        assert designs[name]["recovered"] < 20
    for name in ("none", "xts", "crystalor", "elm2+scue", "elm2+anubis"):
        assert designs[name]["recovered"] == 40
    assert designs["ae"]["reused_nonces"] > 0

    # Footnote 6 of the Crystalor paper.
    missed = {
        name: {attack["kind"]: attack["undetected"] for attack in design["attacks"]}
        for name, design in designs.items()
    }
    nothing = {"replay": 0, "replay-image": 0, "replay-balanced": 0}
    assert missed["elm2+scue unchecked"] == nothing | {"replay-balanced": 20}
    assert missed["elm2+scue"] == missed["crystalor"] == missed["elm2+anubis"] == nothing


@pytest.mark.parametrize("recovery", ["crystalor", "scue"])
def test_recovery_of_a_full_memory_matches_the_formulas(memgrove, recovery):
    arity, depth, leaf_bits = 16, 3, 512
    leaves, nodes = arity**depth, sum(arity**level for level in range(depth))
    design = {
        "protection__recovery": recovery,
        "protection__counters": "split" if recovery == "crystalor" else "plain",
        "protection__counter_bits": 64,
        "protection__arity": arity,
        "protection__depth": depth,
        "memory__device": "nvm",
    }
    # The first cut may fall in a write, whose redo is not in the formulas.
    result = memgrove("crash", "--traffic", "random", crash__prefill=leaves * 64, crash__trials=1,
                      crash__attacks=0, **design).result  # fmt: skip
    simulated, cost = result["recovery"]["simulated"], memgrove("cost", **design).result
    # Section 4.3 of the Crystalor paper.
    assert simulated["cipher_blocks"] == (
        leaves / 8 + (1 + arity / 8) * nodes
        if recovery == "crystalor"
        else leaves * (leaf_bits / 128 + 1) + (1 + arity / 2) * nodes
    )
    for field in ("read_bytes", "written_bytes", "cipher_blocks", "jobs"):
        assert simulated[field] == cost["recovery"][field]
    assert result["recovery"]["charged"]["time_ns"] == 0
    assert result["recovery_ns"] == pytest.approx(cost["recovery_ns"], rel=0.1)


def test_a_terabyte_is_charged_by_count(memgrove):
    run = memgrove("crash", "nvm-4tb", crash__trials=10, crash__attacks=1)
    cost = memgrove("cost", "nvm-4tb").result
    simulated, charged = (run.result["recovery"][part] for part in ("simulated", "charged"))
    assert run.result["recovered"] == 10
    assert "charged by count" in run.out
    assert 0 < simulated["jobs"]["hash"] < 2000
    assert simulated["jobs"]["hash"] + charged["jobs"]["hash"] == pytest.approx(2**28, abs=1)
    assert run.result["recovery_ns"] == pytest.approx(cost["recovery_ns"], rel=0.001)


def test_anubis_pays_a_write_for_each_change_to_a_cached_node(memgrove):
    run = memgrove("run", "--traffic", "mix", traffic__requests=300, traffic__footprint="4KiB",
                   protection__recovery="anubis").result  # fmt: skip
    assert run["traffic"]["shadow"] == {"read_bytes": 0, "written_bytes": 100 * 64}
    small, large = (
        memgrove("cost", protection__recovery="anubis", protection__size=size).result["recovery"]
        for size in ("1GiB", "4TiB")
    )
    assert small == large
    assert small["read_bytes"] == 96 * 1024 + 64 * 64


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"protection__scheme": "crystalor", "protection__initial": "aged"}, "use fresh"),
        ({"crash__prefill": "1MiB", "protection__size": "4KiB"}, "crash.prefill"),
        ({"crash__cuts": "every", "crash__requests": 5000}, "crash.requests"),
        ({"tamper__kind": "spoof"}, "tamper.kind"),
    ],
)
def test_bad_input_is_refused(memgrove, settings, message):
    assert message in memgrove("crash", status=2, **settings).err


def test_early_release_is_refused_because_it_hides_lost_lines(memgrove):
    run = memgrove("crash", status=2, protection__scheme="elm2", engine__release="early")
    assert "engine.release" in run.err
