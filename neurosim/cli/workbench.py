"""The menu: one network and one data set, worked on by answering questions."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from neurosim import inputs
from neurosim.building.examples import checked_examples
from neurosim.building.records import record_of
from neurosim.building.sizes import typed_sizes
from neurosim.cli import typed_values
from neurosim.cli.models import network_of, show_model
from neurosim.cli.questions import BackError, agrees, ask, ask_and_write, ask_number
from neurosim.documents.numbers import short
from neurosim.documents.terminal import say
from neurosim.errors import NeurosimError, count_of
from neurosim.files.tables import csv_text
from neurosim.files.writing import write_file
from neurosim.loading import load
from neurosim.maths.activations import ACTIVATIONS
from neurosim.maths.optimizers import SGD, Momentum
from neurosim.model import NetworkModel
from neurosim.reading.cells import number_text
from neurosim.tabular.network_on_table import NetworkOnTable

MOST_EPOCHS = 100_000  # A threshold may be out of reach.


class Workbench:
    """What the learner has made so far, and a method for each item of the menu."""

    def __init__(self) -> None:
        self.model: Any = None
        self.rows: list[list[float]] = []  # each is inputs, then targets
        self.sizes = (0, 0)  # how many of each
        self.unsaved: set[str] = set()  # "network" and "rows"
        self.model_file: str | None = None
        self.data_file: str | None = None
        self.items: list[tuple[str, Callable[[], None]]] = [
            ("New network", self.new_network),
            ("Load a network", self.load_network),
            ("Save the network", self.save_network),
            ("Show the network", lambda: show_model(self._model())),
            ("Type in rows", self.type_rows),
            ("Import a data set", self.import_rows),
            ("Export the data set", self.export_rows),
            ("Train to an error threshold", lambda: self.train(to_threshold=True)),
            ("Train for a number of epochs", self.train),
            ("Test on typed inputs", self.test),
            ("Trace a step", self.trace),
        ]

    def run(self) -> None:
        """Offer the menu until the learner quits, or the input ends."""
        say("Answer 'back' to any question to return to this menu.")
        try:
            while True:
                self._offer()
        except (EOFError, KeyboardInterrupt):
            say("\nGoodbye.")

    def _offer(self) -> None:
        shape = record_of(network_of(self.model)).shape if self.model is not None else "none"
        say(f"\nNetwork: {shape}. Data: {count_of(len(self.rows), 'row')}.")
        for number, (title, _) in enumerate(self.items, 1):
            say(f"{number:>3}  {title}")
        say("  0  Quit")
        action = None
        try:
            action = ask("Choose", self._item)
            action()
        except BackError:
            pass
        except NeurosimError as refusal:
            say(f"Sorry: {refusal}")
        except KeyboardInterrupt:  # It stops what is being done; at the menu, it is Quit.
            if action == self.quit:
                raise
            say("\nStopped." if action else "")
            if action is None:
                with suppress(BackError):
                    self.quit()

    def _item(self, answer: str) -> Callable[[], None]:
        if answer.lower() in ("0", "q", "quit", "exit"):
            return self.quit
        for number, (title, action) in enumerate(self.items, 1):
            if answer.lower() in (str(number), title.lower()):
                return action
        raise NeurosimError(f"{answer!r} is not on the menu. Type 0 to {len(self.items)}.")

    def _may_lose(self, *parts: str) -> bool:
        at_risk = " and ".join(part for part in parts if part in self.unsaved)
        return not at_risk or agrees(f"Go on without saving the {at_risk}?")

    def quit(self) -> None:
        if self._may_lose("network", "rows"):
            raise EOFError

    def _model(self) -> Any:
        if self.model is None:
            raise NeurosimError("there is no network yet. Make one (1) or load one (2).")
        return self.model

    def _plain_network(self) -> NetworkModel:
        if not isinstance(model := self._model(), NetworkModel):
            raise NeurosimError(
                "this model learned from a table. Here it can be shown, tested and traced; "
                "to train on a table, use neurosim train."
            )
        return model

    def _rows_fit(self) -> bool:
        network = self._plain_network()
        return self.sizes == (len(network.input_neurons), len(network.output_neurons))

    def new_network(self) -> None:
        def sizes_in(text: str) -> list[int]:
            sizes = typed_sizes(text)
            NetworkModel(sizes)  # Its refusal belongs to this question, not to the next.
            return sizes

        def hidden_in(text: str) -> str:
            return inputs.choice(text.lower(), "activation", ACTIVATIONS.keys() - {"softmax"})

        if not self._may_lose("network"):
            return
        sizes = ask("Neurons in each layer, inputs first", sizes_in, "2,4,1")
        hidden = ask("Activation of hidden neurons", hidden_in, "tanh") if len(sizes) > 2 else None
        self.model = ask(
            "Activation of output neurons (sigmoid for 0 to 1, linear for any number)",
            lambda text: NetworkModel(sizes, hidden, text.lower()),
            "sigmoid",
        )
        self.model_file = None
        self.unsaved.discard("network")
        show_model(self.model)

    def load_network(self) -> None:
        if self._may_lose("network"):
            self.model, self.model_file = ask("Model file", lambda path: (load(path), path))
            self.unsaved.discard("network")
            show_model(self.model)

    def save_network(self) -> None:
        self.model_file = ask_and_write("Model file", self._model().save, self.data_file)
        self.unsaved.discard("network")

    def type_rows(self) -> None:
        network = self._plain_network()
        names = [name for part in typed_values.names_of(network) for name in part]
        count = len(network.input_neurons)
        keeps_rows = self._rows_fit()
        if self.rows and keeps_rows:
            keeps_rows = not agrees(f"Discard the {count_of(len(self.rows), 'row')} so far?")
        elif self.rows and not agrees("The rows so far do not fit this network. Discard them?"):
            return

        def row_in(text: str) -> list[float]:
            row = typed_values.typed_numbers(text, names)
            checked_examples(network, [row[:count]], [row[count:]])
            return row

        if not keeps_rows:
            self.rows, self.sizes = [], (count, len(names) - count)
        say(f"Type each row as {' '.join(names)}. An empty line ends.")
        while True:
            self.rows.append(ask(f"Row {len(self.rows) + 1}", row_in))
            self.unsaved.add("rows")

    def import_rows(self) -> None:
        plain = NetworkOnTable(self._plain_network())
        question = "Table file, with the inputs first and the targets last"
        examples, path = ask(question, lambda path: (plain.examples(path), path))
        if not self.rows or agrees(f"Replace the {count_of(len(self.rows), 'row')} so far?"):
            self.rows = [[*given, *wanted] for given, wanted in zip(*examples, strict=True)]
            self.sizes, self.data_file = (len(plain.input_names), len(plain.output_names)), path
            self.unsaved.discard("rows")
            say(f"Imported {count_of(len(self.rows), 'row')}.")

    def export_rows(self) -> None:
        self._need_rows()
        counts = zip("xy", self.sizes, strict=True)
        header = [f"{letter}{index + 1}" for letter, count in counts for index in range(count)]
        text = csv_text([header, *(map(number_text, row) for row in self.rows)])
        ask_and_write(
            "CSV file",
            lambda path: write_file(path, text, "table of the menu's rows"),
            self.model_file,
            self.data_file,
        )
        self.unsaved.discard("rows")

    def _need_rows(self) -> None:
        if not self.rows:
            raise NeurosimError("there are no rows yet. Type some in (5) or import some (6).")

    def train(self, to_threshold: bool = False) -> None:
        network, fits = self._plain_network(), self._rows_fit()
        self._need_rows()
        count, targets = self.sizes
        if not fits:
            raise NeurosimError(
                f"the rows have {count_of(count, 'input')} and {count_of(targets, 'target')}, "
                "which do not fit this network. Make a new network (1), or use other rows (5 or 6)."
            )
        threshold = ask_number("Error threshold", "0.01", inputs.positive) if to_threshold else None
        epochs = MOST_EPOCHS if to_threshold else ask_number("Epochs", "1000", inputs.whole)
        rate = ask_number("Learning rate", "0.1", inputs.positive)
        usual = "0" if network.output_neurons[0].activation.is_threshold else "0.9"
        momentum = ask_number("Momentum", usual, partial(inputs.number, at_least=0, below=1))
        self.unsaved.add("network")
        history = network.train(
            [row[:count] for row in self.rows],
            [row[count:] for row in self.rows],
            epochs,
            optimizer=Momentum(momentum, rate) if momentum else SGD(rate),
            target_loss=threshold,
        )
        history.print()
        if to_threshold and history.stop_reason == "epochs":
            say("The error did not reach the threshold. Train again, or try a larger network.")

    def test(self) -> None:
        model = self._model()
        names, targets = typed_values.names_of(model)

        def answer_to(text: str) -> str:
            if isinstance(model, NetworkModel):
                values = model.fire(typed_values.typed_inputs(model, text))
                return ", ".join(f"{n} = {short(a)}" for n, a in zip(targets, values, strict=True))
            return str(model.predict(typed_values.typed_row(text, names))[0])

        say("An empty line ends.")
        while True:
            say(ask(f"Inputs ({', '.join(names)})", answer_to))

    def trace(self) -> None:
        model = self._model()
        network, (names, targets) = network_of(model), typed_values.names_of(model)

        def checked_targets(text: str) -> list[float]:
            wanted = typed_values.typed_targets(model, text)
            checked_examples(network, example, wanted)
            return wanted

        example = ask(f"Inputs ({', '.join(names)})", lambda t: typed_values.typed_inputs(model, t))
        wanted = ask(f"Targets ({', '.join(targets)})", checked_targets)
        network.trace(example, wanted, ask_number("Learning rate", "0.1", inputs.positive)).print()
        say("\nThe network was not changed.")
