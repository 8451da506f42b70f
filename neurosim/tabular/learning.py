"""From a table to a trained model, picking whatever the user leaves open and saying what it was."""

import os
from dataclasses import fields
from typing import Any

import numpy as np

from neurosim import inputs
from neurosim.building.examples import Examples
from neurosim.building.own_code import has_own_code
from neurosim.documents.blocks import Heading, Text
from neurosim.documents.document import Document
from neurosim.documents.terminal import note
from neurosim.errors import NeurosimError, count_of
from neurosim.files.writing import check_output, refuse_overwriting
from neurosim.history import History
from neurosim.inputs import Array
from neurosim.model import NetworkModel
from neurosim.reading.columns import Column
from neurosim.reading.paths import PathLike
from neurosim.reading.sources import read_table
from neurosim.reading.table import Table
from neurosim.scoring.task import Task
from neurosim.tabular import scoring, targets
from neurosim.tabular.choices import (
    ENOUGH_TO_STOP,
    LARGE,
    SETTLING_SLOWDOWN,
    STOPPING_SHARE,
    TINY,
    Choices,
)
from neurosim.tabular.describing import column_blocks, neuron_labels
from neurosim.tabular.encoding import Classes, Numbers, Target
from neurosim.tabular.features import choose_inputs
from neurosim.tabular.remarks import remark_on
from neurosim.tabular.results import Results
from neurosim.tabular.schema import Schema
from neurosim.tabular.table_model import TableModel
from neurosim.training.validation import class_numbers, split_rows

VALIDATION_SHARE = 0.2
MOST_WATCHED_ROWS = 2000
MOST_VALUES = 250_000_000  # rows × input neurons; 2 GB


def learn(
    source: Any,
    target: Any = None,
    *,
    outputs: int | None = None,
    ignore: Any = None,
    keep: Any = None,
    task: str | None = None,
    validation: float | None = None,
    seed: int | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    gaps: Any = (),
    quiet: bool = False,
    save: PathLike | None = None,
    **settings: Any,
) -> TableModel:
    """Read a file or DataFrame, train a network on it, and print what was done and how well.

    `target`, `ignore` and `keep` each take a column or a list of them, by name or by position from
    1. `settings` are hidden, activation, optimizer, learning_rate, momentum, batch_size, epochs,
    patience, settle, target_loss, l2 and loss.

    >>> xor = [[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]]
    >>> learn(xor, seed=0, quiet=True).predict(xor)
    [0, 1, 1, 0]
    """
    for name in settings:
        inputs.choice(name, "setting", [field.name for field in fields(Choices)])
    seed = inputs.seed_or_new(seed)
    refuse_overwriting([source if isinstance(source, str | os.PathLike) else None], [save])
    check_output(save, "model file")
    table = read_table(
        source, header=header, sheet=sheet, decimal=decimal, encoding=encoding, gaps=gaps
    )
    origin, notes = table.origin, table.origin.notes
    notes.insert(0, _what_was_read(table))
    try:
        names = targets.target_names(table, target, outputs)
        ignore, keep = (targets.named_columns(table, given) for given in (ignore, keep))
    except NeurosimError as refusal:  # A name may be missing because of how the file was read.
        raise NeurosimError(" ".join([str(refusal), *notes[1:]])) from None
    table = targets.usable_rows(table, names)
    is_tiny = _is_tiny(table, names)
    share = (0.0 if is_tiny else VALIDATION_SHARE) if validation is None else validation
    schema, parts = _encoded(
        table, [table[name] for name in names], task, share, seed, ignore, keep
    )
    del table  # A large one takes more memory than all that follows.

    training, held = (len(part.inputs) for part in parts.values())
    choices = Choices(**settings).completed(training, parts["train"].inputs.shape[1], is_tiny)
    network = _network_for(schema, choices, seed)
    network.labels = neuron_labels(schema)
    learned_from, watched = _set_aside(parts, choices, seed)
    notes.append(_how_rows_are_used(training, held, len(learned_from.inputs)))
    if not quiet:
        _introduce(notes, schema, network, choices)
    history = _train(network, learned_from, watched, choices, quiet, scoring.task_of(schema))
    settled = _settle(network, parts["train"], history, choices.settle)

    model = TableModel(
        network,
        schema,
        results_of(network, schema, choices.described(seed), parts, history.epochs, settled),
    )
    model.source, model.notes, model.history = origin.path, notes, history
    model.scored = parts["validation" if held else "train"]
    if save is not None:  # at once, so that nothing which follows can lose the model
        note(f"Saved the model to {model.save(save)}.")
    if not quiet:
        _conclude(model)
    return model


def _encoded(
    table: Table,
    columns: list[Column],
    task: str | None,
    share: float,
    seed: int,
    ignore: list[str],
    keep: list[str],
) -> tuple[Schema, dict[str, Examples]]:
    """Split the rows first, so that every coding can be fitted to the training rows alone."""
    origin, classes = table.origin, targets.classes_of(columns, task)
    training, held = _split(columns, classes, share, seed)
    codings, ignored = choose_inputs(table, columns, training, ignore, keep)
    fitted: list[Target] = [*classes] or [Numbers.fit(column, training) for column in columns]
    reading = {"gaps": origin.gaps, "decimal": origin.decimal or origin.shown_decimal}
    schema = Schema(table.header, origin.has_header, codings, fitted, ignored, reading)
    width = _checked_width(schema, table)
    remark_on(table, codings, fitted)
    rows = schema.encode_inputs(
        table, False, np.float32 if len(training) * width >= LARGE else float
    )
    examples = Examples(rows, schema.encode_targets(table))
    return schema, {"train": examples.taken(training), "validation": examples.taken(held)}


def _what_was_read(table: Table) -> str:
    size = f"{count_of(len(table), 'row')} and {count_of(len(table.header), 'column')}"
    headless = "" if table.origin.has_header else ", which has no header"
    return f"Read {size} from {table.origin.name}{headless}."


def _is_tiny(table: Table, names: list[str]) -> bool:
    """A truth table counts as tiny at any size: each row is a fact that the others do not imply."""
    count, width = len(table), len(table.header) - len(names)
    if count != 2**width or count > 1024:
        return count < TINY
    columns = [table[name].cells for name in table.header if name not in names]
    is_binary = all(len(set(column)) == 2 for column in columns)
    return count < TINY or (is_binary and len(set(zip(*columns, strict=True))) == count)


def _split(
    columns: list[Column], classes: list[Classes], share: float, seed: int
) -> tuple[Array, Array]:
    count = len(columns[0].origin.lines)
    if not inputs.number(share, "the validation share", 0, below=1):
        return np.arange(count), np.arange(0)
    groups = [columns] if len(classes) == 1 else [[column] for column in columns]
    encoded = [coding.encode(group) for coding, group in zip(classes, groups, strict=False)]
    return split_rows(count, share, seed, class_numbers(np.hstack(encoded)) if classes else None)


def _checked_width(schema: Schema, table: Table) -> int:
    width = sum(coding.width for coding in (*schema.inputs, *schema.targets))
    if width * len(table) > MOST_VALUES:
        raise NeurosimError(
            f"{len(table):,} rows for {width:,} neurons are more than the limit of "
            f"{MOST_VALUES:,} values. Use fewer rows, or --ignore columns that have many labels."
        )
    return sum(coding.width for coding in schema.inputs)


def _network_for(schema: Schema, choices: Choices, seed: int) -> NetworkModel:
    first, last = (sum(coding.width for coding in part) for part in (schema.inputs, schema.targets))
    is_one_of_many = schema.task == "classify" and last > 1
    output = "linear" if schema.task == "regress" else "softmax" if is_one_of_many else "sigmoid"
    if choices.activation and not choices.layers:
        raise NeurosimError("--activation is for hidden layers, and there are none. Leave it out.")
    return NetworkModel(
        [first, *choices.layers, last], choices.activation, output, choices.loss, seed
    )


def _set_aside(
    parts: dict[str, Examples], choices: Choices, seed: int
) -> tuple[Examples, Examples | None]:
    """Return the rows to learn from, and the rows to watch after each epoch.

    Rows that stop a run flatter it, so they come out of the training rows. The validation rows are
    watched only where watching decides nothing, for the sake of the curves.
    """
    training, held = parts["train"], parts["validation"]
    count = len(training.inputs)
    if not choices.patience:
        step = len(held.inputs) // MOST_WATCHED_ROWS + 1
        return training, held.taken(
            np.arange(0, len(held.inputs), step)
        ) if held.inputs.size else None
    if count < ENOUGH_TO_STOP:
        return training, None
    kept, stopping = split_rows(count, STOPPING_SHARE, seed, class_numbers(training.targets))
    return training.taken(kept), training.taken(stopping)


def _how_rows_are_used(training: int, held: int, learned_from: int) -> str:
    used = count_of(training, "row")
    if learned_from < training:
        used += f", of which {training - learned_from:,} are set aside to decide when to stop"
    if not held:
        return f"Training on all {used}; nothing is held out."
    return f"Training on {used}; {count_of(held, 'row')} held out for validation."


def _introduce(notes: list[str], schema: Schema, network: NetworkModel, choices: Choices) -> None:
    for line in notes:
        note(line)
    settings = Text(f"Settings: {choices.described(network.seed)}")
    layers = network.summary().blocks()
    hint = (
        [Text("--keep brings back a column that was left out by mistake.")]
        if schema.ignored
        else []
    )
    Document(
        [*column_blocks(schema), *hint, Heading("Network"), *layers, settings, Text("")]
    ).print()


def _train(
    network: NetworkModel,
    rows: Examples,
    watched: Examples | None,
    choices: Choices,
    quiet: bool,
    task: Task,
) -> History:
    names = ("optimizer", "batch_size", "epochs", "target_loss", "l2")
    settings = {name: getattr(choices, name) for name in names}
    settings["precision"] = (
        "single" if rows.inputs.dtype == np.float32 and not has_own_code(network) else "double"
    )
    patience = choices.patience or None
    return network.train(
        *rows, validation=watched, patience=patience, progress=not quiet, task=task, **settings
    )


def _settle(network: NetworkModel, rows: Examples, history: History, epochs: int | None) -> int:
    """Take small steps on every training row, and return how many epochs that took.

    This wins back the rows that decided when to stop, and stills the jitter of the larger steps.
    """
    if not epochs or history.stop_reason not in ("patience", "epochs"):
        return 0
    plan = history.plan
    settings: dict[str, Any] = {
        "optimizer": plan.optimizer,
        "batch_size": plan.batch_size,
        "precision": plan.precision,
    }
    rate = plan.optimizer.rate / SETTLING_SLOWDOWN
    return network.train(*rows, epochs, rate, l2=plan.penalty.l2, progress=False, **settings).epochs


def results_of(
    network: NetworkModel,
    schema: Schema,
    settings: str,
    parts: dict[str, Examples],
    epochs: int,
    settled: int,
) -> Results:
    used = {name: part for name, part in parts.items() if len(part.inputs)}
    metrics = {name: scoring.metrics_of(network, schema, part) for name, part in used.items()}
    scores = {
        name: scoring.scores_of(schema, network.predict(part.inputs), part.targets)
        for name, part in used.items()
    }
    usual = parts["train"].targets.mean(axis=0)
    guessed = used.get("validation", parts["train"]).targets
    return Results(
        {name: len(part.inputs) for name, part in parts.items()},
        settings,
        epochs,
        settled,
        dict.fromkeys(parts) | metrics,
        scores | {"guessing": scoring.guessing_scores(schema, usual, guessed)},
        usual.tolist(),
    )


def _conclude(model: TableModel) -> None:
    assert model.history is not None
    # Only the run's first line is shown: the scores give its figures, in the user's units.
    ending, verdict = Text(model.history.ending()), model.history.verdict()
    blocks = [
        Heading("Scores"),
        ending,
        *model.results.settling_blocks(),
        *model.results.score_blocks(model.schema),
    ]
    Document([*blocks, Text(verdict)] if verdict else blocks).print()
