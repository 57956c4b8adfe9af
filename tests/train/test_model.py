"""What a CPU build of MindSpore cannot show, or where we do better."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import ms_compat as ms
from ms_compat import nn, train
from ms_compat.formats import ckpt
from ms_compat.train.callback import _InternalCallbackParam
from tests.gpu.plugin import child_path
from tests.train.cases_model import Batches, Spy, checkpoints, model


@pytest.mark.parametrize(("mode", "steps"), [(ms.PYNATIVE_MODE, [1, 2, 3, 4, 5, 6]), (ms.GRAPH_MODE, [2, 4, 6])])
def test_a_script_for_an_accelerator_counts_its_epochs_in_sinks(mode, steps):
    ms.set_context(mode=mode, device_target="Ascend")
    sunk, plain, spy = model(), model(), Spy()
    sunk.train(3, Batches(3), spy, dataset_sink_mode=True, sink_size=2)
    plain.train(2, Batches(3))
    assert [int(call.split()[3]) for call in spy.calls if call.startswith("step_end")] == steps
    assert sunk.predict_network[0].weight.tolist() == plain.predict_network[0].weight.tolist()


def test_data_sink_goes_on_through_the_epochs():
    data, seen = Batches(3), []
    sink = ms.data_sink(lambda x, y: seen.append(x) or len(seen), data, sink_size=2)
    assert [sink(), sink()] == [2, 4]
    assert seen[3] is data.batches[0][0]


def test_a_failed_save_keeps_the_last_checkpoint(monkeypatch):
    write = ckpt.write

    def fail_the_second_time(path, *rest):
        if checkpoints("out"):
            path.write_bytes(b"half")
            raise OSError("No space left on device")
        write(path, *rest)

    monkeypatch.setattr(ckpt, "write", fail_the_second_time)
    with pytest.raises(OSError, match="No space"):
        model().train(
            1, Batches(), train.ModelCheckpoint("模型 [a]", "out", train.CheckpointConfig(keep_checkpoint_max=1))
        )
    assert os.listdir("out") == ["模型 [a]-1_1.ckpt"]
    assert "0.weight" in ms.load_checkpoint("out/模型 [a]-1_1.ckpt")


def test_a_loss_that_is_not_finite_ends_the_run():
    m = model()
    m.predict_network[0].bias.set_data(ms.Tensor([float("nan")] * 2))
    with pytest.raises(ValueError, match="epoch: 1 step: 1, the loss is nan"):
        m.train(1, Batches(), train.LossMonitor())


def test_early_stopping_honours_its_baseline():
    stopper = train.EarlyStopping("loss", patience=2, baseline=-1.0)
    model().train(9, Batches(1), stopper)
    assert stopper.stopped_epoch == 2


class Pictures(Batches):
    def __init__(self):
        super().__init__(4)
        self.batches = [(x.reshape(4, 3, 1, 1), y) for x, y in self.batches]


def test_summary_collector():
    net = nn.SequentialCell(nn.Flatten(), nn.Dense(3, 2))
    m, history = ms.Model(net, nn.CrossEntropyLoss(), nn.SGD(net.trainable_params())), train.History()
    m.train(
        2,
        Pictures(),
        [train.SummaryCollector("logs", 4, collect_specified_data={"histogram_regular": ".*bias"}), history],
    )
    events = EventAccumulator("logs", {"histograms": 0}).Reload()
    losses = events.Scalars("loss/auto")
    assert [event.step for event in losses] == [1, 4, 8]
    assert [event.value for event in losses[1:]] == history.history["net_output"]
    assert (events.Tags()["histograms"], events.Tags()["images"]) == (["1.bias/auto"], ["input_data/auto"])
    assert events.Tags()["graph"]


KILLED_WHILE_SAVING = """
import os, signal
import ms_compat
ms_compat.install()
from ms_compat import train
from ms_compat.formats import ckpt
from ms_compat.train.callback import _InternalCallbackParam
from tests.gpu.plugin import child_path
from tests.train.cases_model import Batches, model

write = ckpt.write
def die_in_the_third(path, *rest):
    write(path, *rest)
    if "net-1_2.ckpt" in os.listdir("out"):
        os.truncate(path, 50)
        os.kill(os.getpid(), signal.SIGKILL)
ckpt.write = die_in_the_third
model().train(1, Batches(4), train.ModelCheckpoint("net", "out", train.CheckpointConfig(1, keep_checkpoint_max=1)))
"""


def test_a_run_that_is_killed_while_saving_resumes():
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(Path(__file__).parents[2]), *child_path()])}
    assert subprocess.run([sys.executable, "-c", KILLED_WHILE_SAVING], env=environment).returncode == -signal.SIGKILL
    (last,) = Path("out").glob("*.ckpt")
    resumed, whole, rest = model(), model(), Batches(4)
    assert ms.load_param_into_net(resumed.train_network, ms.load_checkpoint(last)) == ([], [])
    del rest.batches[:2]
    resumed.train(1, rest)
    whole.train(1, Batches(4))
    assert resumed.predict_network[0].weight.tolist() == whole.predict_network[0].weight.tolist()


def test_a_checkpoint_that_was_moved_away_does_not_count_among_those_kept():
    saver = ms.ModelCheckpoint("net", "out", ms.CheckpointConfig(keep_checkpoint_max=3))
    progress = _InternalCallbackParam(train_network=nn.Dense(1, 1), cur_epoch_num=1, batch_num=9)
    kept = []
    for progress.cur_step_num in range(1, 7):
        saver.step_end(ms.RunContext(progress))
        if progress.cur_step_num == 3:
            os.rename("out/net-1_2.ckpt", "best.ckpt")
        kept.append("".join(sorted(name[-6] for name in os.listdir("out"))))
    assert kept == ["1", "12", "13", "134", "345", "456"]
