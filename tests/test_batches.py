import json
import multiprocessing
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

import pytest
from distributed import Client, LocalCluster

from railsim.app.run import main
from railsim.mod_runtime import run_batch
from railsim.schema import InputError

VARIANTS = [
    {"line": "builtin:musterbahn", "loco": f"builtin:{name}"} for name in ("br101", "br218", "br52")
]


@pytest.fixture(scope="module")
def serial():
    return list(run_batch(VARIANTS, mods=[], seconds=120))


@pytest.fixture(scope="module")
def cluster():
    options = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "worker_dashboard_address": "127.0.0.1:0",
    }
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        **options,
    ) as cluster:
        yield cluster


def test_each_variant_gets_its_own_result_in_order(serial):
    distances = [report["trains"][0]["distance_m"] for report in serial]
    assert distances == sorted(set(distances), reverse=True)


def test_a_pool_of_processes_gives_the_serial_results(serial):
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert list(run_batch(VARIANTS, executor=pool, mods=[], seconds=120)) == serial


def test_a_dask_cluster_gives_the_serial_results(serial, cluster):
    with Client(cluster) as client:
        assert (
            list(run_batch(VARIANTS, executor=client.get_executor(), mods=[], seconds=120))
            == serial
        )


def test_railsim_run_gives_the_same_seeds_wherever_they_run(tmp_path, cluster):
    reports = []
    for where in ([], ["--jobs", "2"], ["--scheduler", cluster.scheduler_address]):
        path = tmp_path / "report.json"
        command = [
            sys.executable,
            "-m",
            "railsim.app.run",
            "--seeds",
            "3..5",
            "--report",
            path,
            *where,
        ]
        subprocess.run(command, check=True, capture_output=True)
        reports.append(json.loads(path.read_text())["runs"])
    assert reports[0] == reports[1] == reports[2]
    assert [run["seed"] for run in reports[0]] == [3, 4, 5]
    assert all(run["success"] for run in reports[0])


def test_prepare_and_evaluate_see_the_run():
    def load(run):
        run.player.vehicles[1].take_load(0)

    masses = run_batch(
        VARIANTS[:1], mods=[], seconds=1, prepare=load, evaluate=lambda run: run.player.mass
    )
    assert list(masses) == [84_000 + 5 * 42_000 + 5000]


def test_a_wrong_variant_is_refused_with_the_usual_message():
    with pytest.raises(InputError, match=r"nearest are .*builtin:br101"):
        list(run_batch([{"loco": "builtin:br102"}], mods=[]))


@pytest.mark.parametrize(
    "flags", [["--seeds", "9..3"], ["--jobs", "2"], ["--seeds", "0..3", "--log", "x.csv"]]
)
def test_flags_that_make_no_batch_are_wrong_usage(flags):
    with pytest.raises(SystemExit, match="2"):
        main(flags)
