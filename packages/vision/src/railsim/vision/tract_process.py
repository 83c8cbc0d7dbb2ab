"""Runs a model for `runtime`, which asks over standard input: first a path, then tensors."""

import pickle
import sys
from contextlib import suppress


def serve() -> None:
    from tract_python import TractModel, TractPythonError

    model = None
    while True:
        question = pickle.load(sys.stdin.buffer)
        answer: object = {}
        try:
            if model is None:
                model = TractModel.load_from_path(question)
            else:
                answer = model.run(**question)
        except TractPythonError as error:
            answer = str(error)
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    with suppress(EOFError):
        serve()
