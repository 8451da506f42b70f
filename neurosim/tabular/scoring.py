"""Measure a table model in the user's own units, beside what guessing would score."""

from typing import Any

import numpy as np

from neurosim.building.examples import Examples
from neurosim.documents.blocks import Table
from neurosim.documents.numbers import fixed
from neurosim.inputs import Array
from neurosim.model import NetworkModel
from neurosim.scoring.metrics import Metrics, measure
from neurosim.scoring.task import Task
from neurosim.tabular.encoding import Classes, Numbers
from neurosim.tabular.schema import Schema
from neurosim.training.firing import evaluate

Scores = dict[str, float | None]
REGRESSION = Task("regression")


def task_of(schema: Schema) -> Task:
    """The task is the schema's, whatever the rows at hand may happen to look like."""
    if schema.task == "classify":
        return Task("binary" if schema.targets[0].width == 1 else "multiclass")
    return REGRESSION if schema.task == "regress" else Task("multilabel")


def metrics_of(network: NetworkModel, schema: Schema, examples: Examples) -> Metrics:
    """Return the metrics of NetworkModel.evaluate, with the mse in the targets' own units."""
    metrics = evaluate(network, examples, task_of(schema))
    if schema.task == "classify":
        return metrics
    outputs = network.predict(examples.inputs)
    if schema.task == "regress":
        scales = [coding.scale for coding in schema.targets if isinstance(coding, Numbers)]
        return measure(REGRESSION, outputs * scales, examples.targets * scales, metrics["loss"])
    if metrics["accuracy"] is not None:
        metrics["accuracy"] = scores_of(schema, outputs, examples.targets)["accuracy"]
    return metrics


def scores_of(schema: Schema, outputs: Array, targets: Array) -> Scores:
    """Return the figures that a person reads first: accuracy, or R² and the typical error."""
    scores: Scores = {}
    right = []
    pairs = zip(schema.by_target(outputs), schema.by_target(targets), strict=True)
    for (coding, given), (_, wanted) in pairs:
        if isinstance(coding, Classes):
            right.append(coding.chosen(given) == coding.chosen(wanted))
            scores[f"accuracy of {coding.name}"] = float(right[-1].mean())
        else:
            metrics = measure(REGRESSION, given * coding.scale, wanted * coding.scale, 0.0)
            # Guessing the mean scores 0, and should not show as 2e-16.
            scores[f"R² of {coding.name}"] = metrics["r2"] and round(metrics["r2"], 12)
            scores[f"RMS error of {coding.name}"] = metrics["mse"] and metrics["mse"] ** 0.5
    if not right:
        return scores
    overall: Scores = {"accuracy": float(np.all(right, axis=0).mean())}
    return overall | scores if len(right) > 1 else overall


def guessing_scores(schema: Schema, usual: Array, targets: Array) -> Scores:
    """Score the same answer for every row: the mean, or the majority, of the training targets."""
    return scores_of(schema, np.broadcast_to(usual, targets.shape), targets)


def score_table(schema: Schema, columns: dict[str, Scores], guessing: Scores) -> Table:
    """Set the scores of each set of rows side by side, with those of guessing."""
    guess = "mean" if schema.task == "regress" else "majority"
    columns = columns | {f"Guessing the {guess}": guessing}
    names = dict.fromkeys(name for scores in columns.values() for name in scores)
    rows = [[name, *(_written(scores.get(name)) for scores in columns.values())] for name in names]
    return Table(["", *columns], rows)


def with_details(scores: Scores, metrics: dict[str, Any]) -> Scores:
    """Add the metrics that tell how good the probabilities are, where there are any."""
    details = {"log loss": metrics["log_loss"], "ROC AUC": metrics["roc_auc"]}
    return scores | {name: value for name, value in details.items() if value is not None}


def _written(score: float | None) -> str:
    if score is None:
        return "-"
    return f"{score:,}" if isinstance(score, int) else fixed(score)
