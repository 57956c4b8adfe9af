"""`ms-compat msrun`."""

import os
import shlex

import click

from ms_compat.cli import _launch
from ms_compat.cli._run import choose_release

_WITHOUT_EFFECT = ("--join", "--bind_core", "--bind_numa", "--rank_table_file", "--tail_worker_log")


@click.command(context_settings={"allow_interspersed_args": False})
@click.option("--worker_num", type=click.IntRange(1), default=8, show_default=True, help="Processes on all machines.")
@click.option("--local_worker_num", type=click.IntRange(1, 1024), help="Those on this one. Default: up to 8.")
@click.option("--master_addr", default="127.0.0.1", show_default=True, help="The first machine.")
@click.option("--master_port", type=click.IntRange(1, 65535), default=8118, show_default=True)
@click.option("--node_rank", type=int, default=-1, help="This machine's place among them.")
@click.option("--cluster_time_out", type=click.IntRange(1), default=600, help="Seconds to wait for the other machines.")
@click.option("--log_dir", default=".", help="Where each process writes its worker_N.log.")
@click.argument("program", nargs=-1, required=True, type=click.UNPROCESSED, metavar="SCRIPT [ARGS]...")
def msrun(
    worker_num: int,
    local_worker_num: int | None,
    master_addr: str,
    master_port: int,
    node_rank: int,
    cluster_time_out: int,
    log_dir: str,
    program: tuple[str, ...],
    **hints: str | None,
) -> None:
    """Start processes as MindSpore's msrun does, and wait for them.

    \b
    Example:
      ms-compat msrun --worker_num 4 --local_worker_num 4 --log_dir logs train.py
    """
    local = min(local_worker_num or 8, worker_num)
    if worker_num % local or (worker_num > local and not 0 <= node_rank < worker_num // local):
        raise click.UsageError("Each machine needs the same --local_worker_num, and its own --node_rank.")
    if len(program) == 1 and not os.path.exists(program[0]):
        program = tuple(shlex.split(program[0]))
    choose_release(None, program)
    os.makedirs(log_dir or ".", exist_ok=True)
    os.environ[_launch.LOG_FOLDER] = os.path.abspath(log_dir)
    os.environ.update(MS_ROLE="MS_WORKER", MS_WORKER_NUM=str(worker_num))
    os.environ.update(MS_SCHED_HOST=master_addr, MS_SCHED_PORT=str(master_port))
    machines = [
        f"--nnodes={worker_num // local}",
        f"--node-rank={node_rank}",
        f"--master-addr={master_addr}",
        f"--master-port={master_port}",
        f"--rdzv-conf=timeout={cluster_time_out}",
    ]
    _launch.launch(local, program, machines if worker_num > local else ())


msrun.params += [click.Option([name], hidden=True) for name in _WITHOUT_EFFECT]
