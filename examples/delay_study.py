"""How late the 08:14 arrives on a single track when it leaves on time and the others do not."""

import argparse
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from railsim.mod_runtime import Run, run_batch

SERVICE = {"day": "example:talbahn", "service": 6}


def arrival_delay(run: Run) -> float:
    return float(run.report()["trains"][0]["stops"][-1]["delay_s"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=int, nargs="?", default=20)
    seeds = range(parser.parse_args().seeds)
    print("others' mean delay   its mean    worst")
    with ProcessPoolExecutor() as pool:
        for mean in (0, 300, 900):
            variants = [SERVICE | {"departure_delay": mean, "seed": seed} for seed in seeds]
            delays = list(run_batch(variants, executor=pool, evaluate=arrival_delay))
            print(f"{mean:16} s {np.mean(delays):8.0f} s {max(delays):6.0f} s")
