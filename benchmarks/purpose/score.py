"""Score the shipped purpose model against labelled commits, and time it.

python -m benchmarks.purpose.score DATA.jsonl.gz...
"""

import argparse
import time
from collections import Counter
from collections.abc import Sequence

from benchmarks.purpose.data import Example, read_examples
from bot.analysis.purpose import declared_purpose
from bot.analysis.purpose.inferred import purpose_odds
from bot.analysis.purpose.model import Model, shipped_model
from bot.model.files import Purpose

Result = tuple[Example, Purpose]


def answers(examples: Sequence[Example], model: Model) -> list[Result]:
    results = []
    for example in examples:
        odds = purpose_odds(example.message, example.files, model)
        inferred = max(odds, key=odds.__getitem__, default="uncategorized")
        results.append((example, declared_purpose(example.message) or inferred))
    return results


def print_scores(results: Sequence[Result]) -> None:
    right = Counter(answer for example, answer in results if answer == example.purpose)
    given = Counter(answer for _, answer in results)
    for purpose, count in Counter(example.purpose for example, _ in results).most_common():
        recall, precision = right[purpose] / count, right[purpose] / max(given[purpose], 1)
        print(f"{purpose:14} {count:6,}  recall {recall:4.0%}  precision {precision:4.0%}")
    print(f"{right.total() / len(results):.1%} of {len(results):,} commits")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="+")
    examples = read_examples(parser.parse_args().data)
    started = time.process_time()
    model = shipped_model()
    loaded = time.process_time()
    results = answers(examples, model)
    each = (time.process_time() - loaded) / len(examples)
    print_scores(results)
    print(f"Loading: {(loaded - started) * 1000:.1f} ms. Each commit: {each * 1000:.2f} ms")


if __name__ == "__main__":
    main()
