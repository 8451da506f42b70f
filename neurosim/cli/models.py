"""The commands that work on a saved model: show, trace and export."""

from typing import Any

import click

from neurosim.cli.typed_values import typed_inputs, typed_targets
from neurosim.documents.terminal import note
from neurosim.files.writing import refuse_overwriting

model_argument = click.argument("model_file", metavar="MODEL")


def _load(path: str) -> Any:
    from neurosim.loading import load

    return load(path)


def network_of(model: Any) -> Any:
    """Return a table model's network, or the network itself."""
    return getattr(model, "network", model)


def show_model(model: Any, weights: bool | None = None) -> None:
    """Print a model; with its weights if asked, or by default if there are few."""
    from neurosim.building.records import record_of
    from neurosim.documents.document import Document
    from neurosim.documents.network_tables import weight_table

    record = record_of(network_of(model))
    blocks = model.blocks() if hasattr(model, "schema") else model.summary().blocks()
    lists_weights = len(record.parameters) <= 50 if weights is None else weights
    Document(blocks + (weight_table(record) if lists_weights else [])).print()


@click.command()
@model_argument
@click.option("--weights/--no-weights", default=None, help="List every weight [if there are few].")
def show(model_file: str, weights: bool | None) -> None:
    """Print a saved model: its layers, and any columns and scores.

    \b
    Example:
      neurosim show penguins.json --weights
    """
    show_model(_load(model_file), weights)


@click.command()
@model_argument
@click.option("--input", "given", metavar="VALUES", help="The example's inputs, such as 1,0.")
@click.option(
    "--target", metavar="VALUES", help="Its right answer; without, the forward pass only."
)
@click.option("--learning-rate", type=float, help="[0.1]")
@click.option("--neuron", metavar="NAME", help="Show just this neuron's lines, such as h1.")
@click.option("--phase", metavar="NAME", help="Show just this phase, such as forward.")
@click.option(
    "--notation", metavar="NAME", default="gradient", help="gradient or error [gradient]."
)
@click.option("--all", "whole", is_flag=True, help="Show every line of a large network.")
@click.option("--out", metavar="FILE", help="Write it as .html (a step player), .md, .tex or .txt.")
def trace(
    model_file: str,
    given: str | None,
    target: str | None,
    out: str | None,
    whole: bool,
    **options: Any,
) -> None:
    """Work through one step of learning, with every number.

    A model made by 'train' takes values as its table had them. The model file is not changed.

    \b
    Example:
      neurosim trace xor.json --input 1,0 --target 1 --learning-rate 0.5
    """
    refuse_overwriting([model_file], [out])
    model = _load(model_file)
    network = network_of(model)
    targets = None if target is None else typed_targets(model, target)
    if given is None:
        note("No --input was given, so this is a made-up example, with 1 on every input neuron.")
        example = [1.0] * len(network.input_neurons)
        targets = targets or _made_up_targets(network)
    else:
        example = typed_inputs(model, given)
    if whole:
        options["limit"] = None
    traced = network.trace(example, targets, **options)
    if out is None:
        traced.print()
    else:
        note(f"Wrote the trace to {traced.save(out)}.")


def _made_up_targets(network: Any) -> list[float] | None:
    from neurosim.building.checks import can_learn

    if not can_learn(network):
        return None  # It can only fire, so the forward pass is all there is to show.
    first, *others = network.output_neurons
    return [1.0] + [0.0 if first.activation.name == "softmax" else 1.0] * len(others)


@click.command()
@model_argument
@click.argument("out")
def export(model_file: str, out: str) -> None:
    """Write a saved model as ONNX, to run without neurosim.

    For a model made by 'train', the file's metadata says how to encode rows and read answers.

    \b
    Example:
      neurosim export penguins.json penguins.onnx
    """
    refuse_overwriting([model_file], [out])
    note(f"Exported to {_load(model_file).export(out)}.")
