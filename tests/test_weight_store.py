"""A large layer's weights stand in an array until they are looked at, and nobody can tell."""

import copy
import pickle
import random

import numpy as np
import pytest
from hypothesis import given
from networks_for_tests import SEEDS, values
from pytest import approx

import neurosim as ns
from neurosim import NetworkModel, NeuralLayer
from neurosim.building.records import record_of
from neurosim.building.store import opened

X, Y = ns.datasets.digits(12)


def large(**options):
    return NetworkModel([64, NeuralLayer(20, **options), 10], output="softmax", seed=0)


def open_count(model):
    return sum(len(opened(layer)) for layer in model.layers[1:])


@pytest.mark.parametrize("init", [None, (-2, 3)])
def test_starts_are_the_seeds_own_stream(init):
    model, chance = NetworkModel([30, 10, 2], seed=5, init=init), random.Random(5)
    expected = []
    for fan_in, count in [(30, 10), (10, 2)]:
        limits = init or (-((6 / (fan_in + count)) ** 0.5), (6 / (fan_in + count)) ** 0.5)
        for _ in range(count):
            expected += [chance.uniform(*limits) for _ in range(fan_in)]
            expected.append(chance.uniform(*limits) if init else 0)
    assert values(model) == expected


def test_everyday_use_opens_nothing(tmp_path):
    model = large()
    history = model.train(X, Y, 2, on_epoch=lambda *_: None)
    model.weights, model.biases = model.weights, model.biases
    model.evaluate(X, Y), model.gradients(X, Y), model.to_networkx(), model.summary(), model.draw()
    repr(model.layers), str(history), history.diagnose(), history.animate(2)
    twins = [model.copy(), ns.load(model.save(tmp_path / "m.json")), history.model_at(2)]
    for twin in [model, *twins, pickle.loads(pickle.dumps(model))]:
        assert (open_count(twin), record_of(twin).parameters) == (0, record_of(model).parameters)
    twins[0].train(X, Y, 1)
    assert twins[0].weights != model.weights == twins[1].weights


def test_a_reference_stays_true_through_training():
    model = large()
    start, dendrite = model.weights, model.layers[1].neurons[2].dendrites[27]
    assert (open_count(model), type(model["h3"])) == (1, ns.Neuron)
    model.train(X, Y, 2)
    assert dendrite is model["x28", "h3"]
    assert dendrite.synaptic_weight == model.weights[0][2][27] != start[0][2][27]
    twin, its_dendrite = copy.deepcopy((model, dendrite))
    assert its_dendrite is twin["x28", "h3"] is not dendrite
    dendrite.synaptic_weight = 5.0
    assert model.predict(X)[0] == approx(model.copy().fire(X[0]))
    model.reset()
    assert model.weights == start


@pytest.mark.parametrize(
    "options", [{}, {"bias": None}, {"learnable": False}, {"learn_bias": False}]
)
@given(seed=SEEDS)
def test_a_partly_opened_network_learns_as_its_objects_do(options, seed):
    models = [large(**options), large(**options)]
    models[1].parameters()
    for model, engine in zip(models, ["matrices", "neurons"], strict=True):
        chance = random.Random(seed)
        for _ in range(2):
            source, hidden = f"x{chance.randint(1, 64)}", f"h{chance.randint(1, 20)}"
            if source in [link.input_pulse.name for link in model[hidden].dendrites]:
                model.disconnect(source, hidden)
                model.connect(source, f"o{len(model.history.loss) if model.history else 5}", 0.1)
            model[f"h{chance.randint(1, 20)}", "o2"].learnable = False
            model.train(X, Y, 1, 0.01, optimizer="adam", batch_size=6, l2=0.1, engine=engine)
    assert open_count(models[0]) <= 6
    assert record_of(models[0]).frozen == record_of(models[1]).frozen
    assert values(models[0]) == approx(values(models[1]), abs=1e-9)


def test_assigning_to_an_unopened_neuron_is_not_bypassed():
    model = large()
    neuron = model.layers[1].neurons[0]
    neuron.fire = lambda: setattr(neuron.output_pulse, "value", 7.0)
    assert model.activations(X)[:, 0].tolist() == [7] * len(X)


def test_activations_are_what_the_neurons_send():
    model = large()
    found = [model.activations(X, layer) for layer in range(3)]
    assert np.array_equal(found[1], model.activations(X))
    model.fire(X[4])
    for layer, array in zip(model.layers, found, strict=True):
        assert array[4] == approx([neuron.output_pulse.value for neuron in layer.neurons])
    with pytest.raises(ns.NeurosimError, match="layer is 3"):
        model.activations(X, layer=3)
