"""Fuzzes one of railsim's readers with atheris, which is not among the usual dependencies.

    pip install atheris
    python tools/fuzz.py TARGET FOLDER [--seconds S]

It goes on after a fault, and prints each kind once. FOLDER keeps the corpus and the inputs that
failed; a test for one belongs beside the code that it broke.
"""

import argparse
import sys
import traceback
import warnings
from pathlib import Path

import atheris

# Compiled kernels must keep their byte code, which numba reads.
WATCHED = (
    *("railsim.content.ron", "railsim.content.gltf", "railsim.mod_runtime.saves"),
    *("railsim.mod_runtime.installing", "railsim.app.net", "railsim.app.zusi", "zipfile"),
    *("railsim.content.terrain.noise.parser", "railsim.content.terrain.noise.expression"),
    *("railsim.mod_runtime.free_build", "railsim.app.game.settings", "railsim.app.game.keymap"),
)


def watch_coverage() -> None:
    for name, module in list(sys.modules.items()):
        for thing in vars(module).values() if name.startswith(WATCHED) else ():
            if getattr(thing, "__module__", "") == name:
                for member in vars(thing).values() if isinstance(thing, type) else [thing]:
                    if type(member) is type(watch_coverage):
                        atheris.instrument_func(member)


def main() -> None:
    from fuzz_targets import TARGETS

    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seconds", type=int, default=180)
    arguments = parser.parse_args()
    target, folder, seen = TARGETS[arguments.target], arguments.folder / arguments.target, set()
    (corpus := folder / "corpus").mkdir(parents=True, exist_ok=True)
    for number, sample in enumerate(target.samples()):
        (corpus / f"sample-{number}").write_bytes(sample)
    target.try_on(target.samples()[0])

    def attempt(data: bytes) -> None:
        try:
            target.try_on(data)
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            frame = [one for one in frames if "site-packages" not in one.filename][-1]
            kind = f"{type(error).__name__}-{Path(frame.filename).stem}-{frame.lineno}"
            if kind not in seen:
                seen.add(kind)
                (folder / kind).write_bytes(data)
                print(f"FAULT {folder / kind}: {str(error)[:160]}", flush=True)

    # numpy warns where a NaN or a huge number has got past a reader.
    warnings.simplefilter("error", RuntimeWarning)
    watch_coverage()
    limits = [f"-max_total_time={arguments.seconds}", "-timeout=20", f"-artifact_prefix={folder}/"]
    atheris.Setup(
        [sys.argv[0], str(corpus), "-verbosity=0", "-print_final_stats=1", *limits], attempt
    )
    atheris.Fuzz()


if __name__ == "__main__":
    main()
