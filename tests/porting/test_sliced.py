"""`ckpt --strategy`. The recorded cases in `tests/train/cases_sliced.py` hold the layouts against MindSpore's."""

import codecs
import contextlib
import random
import shutil
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import ms_compat as ms
from ms_compat._core.cuts import Cut
from ms_compat.cli import main
from ms_compat.formats import strategy
from ms_compat.porting import convert_checkpoint
from tests.train._strategies import layout, write_strategy
from tests.train.cases_sliced import LAYOUTS, WEIGHT, columns, own, ranks_of, save


@pytest.fixture
def run():
    """Four ranks, of which two have each half of a weight."""
    ranks_of("排名", 4, w=columns, step=own)
    return write_strategy("s.ckpt", {"w": layout([2, 2], [-1, 0])})


def merged(file="s.ckpt", **options):
    convert_checkpoint("排名", "out.npz", strategy=file, force=True, **options)
    return dict(np.load("out.npz"))


def test_the_command_merges_renames_and_converts(run):
    result = CliRunner().invoke(main, ["ckpt", "排名", "out.safetensors", "--strategy", run, "--map", "w=weight"])
    assert result.exit_code == 0, result.output
    assert ms.load_checkpoint("out.safetensors", format="safetensors")["weight"].tolist() == WEIGHT.tolist()
    assert "--strategy" in CliRunner().invoke(main, ["ckpt", "排名"]).output


def test_a_rank_may_be_missing_only_if_another_has_a_copy(run):
    shutil.rmtree("排名/rank_1")
    assert merged()["w"].tolist() == WEIGHT.tolist()
    shutil.rmtree("排名/rank_3")
    with pytest.raises(ValueError, match=r"'w'.*no piece of it from rank 1"):
        merged()
    assert dict(np.load("out.npz"))["w"].tolist() == WEIGHT.tolist()


@pytest.mark.parametrize("piece", [WEIGHT, columns(2).astype(np.float16)])
def test_a_piece_that_does_not_fit_is_named(run, piece):
    save("排名/rank_2/net.ckpt", w=piece)
    with pytest.raises(ValueError, match=r"'w'.*the piece of rank 2 is"):
        merged()


def test_files_of_different_steps_are_never_mixed(run):
    for rank in range(4):
        Path(f"排名/rank_{rank}/net.ckpt").rename(f"排名/rank_{rank}/net-11_5.ckpt")
        save(f"排名/rank_{rank}/net-1_5.ckpt", w=-columns(rank))
    with pytest.raises(ValueError, match="Pass --suffix"):
        merged()
    assert merged(suffix="1_5")["w"].tolist() == (-WEIGHT).tolist()
    Path("排名/rank_1/net-1_5.ckpt").unlink()
    with pytest.raises(ValueError, match="different steps"):
        ms.transform_checkpoints("排名", "out", "", run)


def test_a_pipeline_needs_the_strategy_and_the_files_of_each_stage():
    for rank in range(4):
        name = "ab"[rank // 2]
        save(f"排名/rank_{rank}/net.ckpt", **{name: columns(rank)})
        write_strategy(f"plans/{rank}.ckpt", {name: layout([2], [-1, 0])}, rank // 2)
    assert {name: x.tolist() for name, x in merged("plans").items()} == dict.fromkeys("ab", WEIGHT.tolist())
    with pytest.raises(ValueError, match="strategies of all its stages"):
        merged("plans/0.ckpt")
    for rank in (2, 3):
        shutil.rmtree(f"排名/rank_{rank}")
    with pytest.raises(ValueError, match="no checkpoint of rank 2"):
        merged("plans")


def test_state_that_the_strategy_omits_and_that_looks_cut_is_named(run):
    ranks_of("排名", 4, w=columns, **{"adam_m.w": columns})
    assert "omits 'adam_m.w'" in convert_checkpoint("排名", strategy=run).warnings[0]


def test_a_json_strategy_may_have_a_bom_and_a_suffix_in_capitals(run):
    text = Path(write_strategy("s.json", {"w": layout([2, 2], [-1, 0])})).read_bytes()
    Path("S.JSON").write_bytes(codecs.BOM_UTF8 + text.replace(b", ", b",\r\n"))
    assert merged("S.JSON")["w"].tolist() == WEIGHT.tolist()


@pytest.mark.parametrize("item", [layout([2], [0, -1], rows=[3, 5]), layout([2, 2], [1, 0], fields=2)])
def test_uneven_rows_and_fields_are_cut_as_they_are_merged(item):
    save("whole/rank_0/net.ckpt", w=WEIGHT)
    ms.transform_checkpoints("whole", "排名", "net", None, write_strategy("s.ckpt", {"w": item}))
    first = WEIGHT[:3] if item["param_split_shape"] else WEIGHT[[0, 1, 4, 5], :4]
    assert ms.load_checkpoint("排名/rank_0/net0.ckpt")["w"].tolist() == first.tolist()
    assert merged()["w"].tolist() == WEIGHT.tolist()


def test_a_cut_is_written_as_it_is_read():
    cuts = {str(i): x[0] for i, item in enumerate(LAYOUTS) for x in read({"w": item}).cuts.values()}
    cuts["vector"] = Cut.of([2, 2], [[0, 1]])
    Path("all.ckpt").write_bytes(strategy.dump(strategy.of_cuts(cuts), Path("all.ckpt")))
    assert {name: stages[0] for name, stages in strategy.read(Path("all.ckpt")).cuts.items()} == cuts


def read(layouts):
    return strategy.read(Path(write_strategy("s.ckpt", layouts)))


@pytest.mark.parametrize(
    "item",
    [
        layout([0], [0]),
        layout([2**31, 2**31], [0]),
        layout([2], [1]),
        layout([2], [0, 0]),
        layout([4], [-1], 1, 3),
        layout([2], [0], rows=[1, 2, 3]),
    ],
)
def test_an_impossible_layout_is_refused(item):
    with pytest.raises(ValueError, match="the layout of 'w' is wrong"):
        read({"w": item})


@pytest.mark.parametrize("victim", ["s.ckpt", "s.json", "排名/rank_1/net.ckpt"])
def test_damage_gives_a_clear_error_or_whole_pieces(run, victim):
    plan = write_strategy("s.json", {"w": layout([2, 2], [-1, 0])}) if victim == "s.json" else run
    content, chance = Path(victim).read_bytes(), random.Random(0)
    Path(victim).chmod(0o600)
    for _ in range(150):
        place, is_cut = chance.randrange(len(content)), chance.random() < 0.3
        rest = b"" if is_cut else bytes([chance.randrange(256)]) + content[place + 1 :]
        Path(victim).write_bytes(content[:place] + rest)
        with contextlib.suppress(ValueError):
            whole = merged(plan)["w"]
            assert whole.size % 32 == 0 and whole[:8, :4].tolist() == WEIGHT[:, :4].tolist()
            assert not is_cut or whole.tolist() == WEIGHT.tolist()
