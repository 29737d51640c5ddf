"""Optimise a classification prompt with GEPA's default settings, then answer the test rows with it.

The models are behind a loopback bridge, so that every arm of the benchmark uses the same student,
the same teacher and the same way of reading a reply.
"""

import argparse
import json
import sys
import urllib.error
import urllib.request
from pathlib import Path

import gepa
from gepa.core.adapter import EvaluationBatch, GEPAAdapter

# The bridge may take 30 minutes over one reply.
TIMEOUT_SECONDS = 35 * 60
COMPONENT = "system_prompt"


class Bridge:
    """Asks the two models, and counts the calls."""

    def __init__(self, url: str):
        self.url = url.rstrip("/")
        self.student_calls = 0
        self.teacher_calls = 0
        # The bridge is on this machine, so a proxy named in the environment must not be used.
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def student(self, system: str, text: str) -> dict:
        self.student_calls += 1
        return self.post("student", {"system": system, "text": text}, ["prediction", "reply"])

    def teacher(self, prompt: str) -> str:
        self.teacher_calls += 1
        return self.post("teacher", {"prompt": prompt}, ["reply"])["reply"]

    def post(self, route: str, body: dict, fields: list[str]) -> dict:
        url = f"{self.url}/{route}"
        request = urllib.request.Request(url, json.dumps(body).encode(), {"Content-Type": "application/json"})
        # GEPA logs a teacher's exception and carries on, which would pass off a broken bridge as a
        # poor result for GEPA. It does not catch an exit.
        try:
            with self.opener.open(request, timeout=TIMEOUT_SECONDS) as response:
                answer = json.load(response)
            return {field: answer[field] for field in fields}
        except urllib.error.HTTPError as error:
            sys.exit(f"{url} answered {error.code}: {error.read().decode(errors='replace')}")
        except Exception as error:
            sys.exit(f"{url} gave no usable reply ({error!r}). Check that the bridge is running.")


def feedback(label: str, prediction: str | None) -> str:
    if prediction == label:
        return f"The response is correct. The correct class is '{label}'."
    if prediction is None:
        return (
            f"No class could be read from the response. The correct class is '{label}'. "
            "Ensure that the response gives the name of the class exactly as it is."
        )
    return f"The response is incorrect: it chose '{prediction}'. The correct class is '{label}'."


class ClassificationAdapter(GEPAAdapter):
    """Follows GEPA's DefaultAdapter, but scores the class that the bridge read from the reply.

    The default accepts any reply that contains the label, even one that names several classes.
    """

    def __init__(self, bridge: Bridge):
        self.bridge = bridge

    def evaluate(self, batch, candidate, capture_traces=False):
        outputs, scores, traces = [], [], []
        for row in batch:
            answer = self.bridge.student(candidate[COMPONENT], row["text"])
            outputs.append(answer)
            scores.append(1.0 if answer["prediction"] == row["label"] else 0.0)
            traces.append(
                {
                    "Inputs": row["text"],
                    "Generated Outputs": answer["reply"],
                    "Feedback": feedback(row["label"], answer["prediction"]),
                }
            )
        return EvaluationBatch(outputs=outputs, scores=scores, trajectories=traces if capture_traces else None)

    def make_reflective_dataset(self, candidate, eval_batch, components_to_update):
        return {COMPONENT: eval_batch.trajectories}


def read_rows(path: Path) -> list[dict]:
    rows = []
    with path.open(encoding="utf-8") as lines:
        for number, line in enumerate(lines, start=1):
            if not line.strip():
                continue
            try:
                row = json.loads(line)
                rows.append({"text": row["text"], "label": str(row["label"])})
            except (ValueError, KeyError, TypeError):
                sys.exit(f'Line {number} of {path} must be a JSON object with "text" and "label".')
    if not rows:
        sys.exit(f"{path} has no rows.")
    return rows


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ["--train", "--validation", "--test"]:
        parser.add_argument(name, type=Path, required=True, help="JSON Lines with text and label")
    parser.add_argument("--seed-prompt", type=Path, required=True, help="the plain system prompt")
    parser.add_argument("--url", required=True, help="where the bridge listens")
    parser.add_argument("--calls", type=int, default=1000, help="GEPA's max_metric_calls (default 1000)")
    parser.add_argument("--out", type=Path, required=True, help="where to write the result as JSON")
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    # Find a bad path now, and not after hours of optimising.
    try:
        train, validation, test = read_rows(args.train), read_rows(args.validation), read_rows(args.test)
        seed_prompt = args.seed_prompt.read_text(encoding="utf-8")
        args.out.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        sys.exit(f"Cannot use {error.filename}: {error.strerror}.")

    bridge = Bridge(args.url)
    result = gepa.optimize(
        seed_candidate={COMPONENT: seed_prompt},
        trainset=train,
        valset=validation,
        adapter=ClassificationAdapter(bridge),
        reflection_lm=bridge.teacher,
        max_metric_calls=args.calls,
        seed=0,
    )
    # Taken before the test rows are answered, since those are no part of what optimising cost.
    calls = {"studentCalls": bridge.student_calls, "teacherCalls": bridge.teacher_calls}

    prompt = result.best_candidate[COMPONENT]
    predictions = [bridge.student(prompt, row["text"])["prediction"] for row in test]
    report = {"prompt": prompt, "predictions": predictions, **calls}
    args.out.write_text(json.dumps(report, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
