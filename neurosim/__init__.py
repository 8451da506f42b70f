"""A neural network that a class can stop, open and question.

Each public name is imported when it is first used, so that the command line starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from neurosim import datasets as datasets
    from neurosim import keras as keras
    from neurosim.classroom.exercises import check as check
    from neurosim.classroom.playground import playground as playground
    from neurosim.classroom.worksheet import Worksheet as Worksheet
    from neurosim.errors import NeurosimError as NeurosimError
    from neurosim.errors import NeurosimWarning as NeurosimWarning
    from neurosim.loading import load as load
    from neurosim.maths.activations import Activation as Activation
    from neurosim.maths.optimizers import SGD as SGD
    from neurosim.maths.optimizers import Adam as Adam
    from neurosim.maths.optimizers import Momentum as Momentum
    from neurosim.maths.optimizers import RMSprop as RMSprop
    from neurosim.model import NetworkModel as NetworkModel
    from neurosim.network.layer import NeuralLayer as NeuralLayer
    from neurosim.network.neuron import Dendrite as Dendrite
    from neurosim.network.neuron import Neuron as Neuron
    from neurosim.network.neuron import Pulse as Pulse
    from neurosim.tabular.learning import learn as learn
    from neurosim.tabular.table_model import TableModel as TableModel
    from neurosim.tracing.trace import Trace as Trace
    from neurosim.training.history import History as History

__version__ = "0.1.0"

_NAMES_BY_MODULE = {
    "classroom.exercises": ["check"],
    "classroom.playground": ["playground"],
    "classroom.worksheet": ["Worksheet"],
    "errors": ["NeurosimError", "NeurosimWarning"],
    "loading": ["load"],
    "maths.activations": ["Activation"],
    "maths.optimizers": ["SGD", "Adam", "Momentum", "RMSprop"],
    "model": ["NetworkModel"],
    "network.layer": ["NeuralLayer"],
    "network.neuron": ["Dendrite", "Neuron", "Pulse"],
    "tabular.learning": ["learn"],
    "tabular.table_model": ["TableModel"],
    "tracing.trace": ["Trace"],
    "training.history": ["History"],
}
_MODULE_OF = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names}
_SUBMODULES = ["datasets", "keras"]
__all__ = [*_MODULE_OF, *_SUBMODULES]


def __getattr__(name: str) -> Any:
    if name in _SUBMODULES:
        return import_module(f"neurosim.{name}")
    if name in _MODULE_OF:
        return getattr(import_module(f"neurosim.{_MODULE_OF[name]}"), name)
    raise AttributeError(f"module 'neurosim' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
