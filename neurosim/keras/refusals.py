"""What Keras has and this skin lacks is refused by name, never ignored."""

from collections.abc import Callable, Mapping
from typing import Any, NoReturn

from neurosim.errors import NeurosimError

RENAMED = {"nb_epoch": "epochs", "lr": "learning_rate", "output_dim": "units"}


def refuse_options(owner: str, options: Mapping[str, Any], harmless: Mapping[str, Any]) -> None:
    """Refuse each option, unless it is set to the `harmless` value that Keras has by default."""
    for name, value in options.items():
        if name in RENAMED:
            raise NeurosimError(f"{name} is Keras's old name. It is now {RENAMED[name]}={value!r}.")
        default = harmless.get(name, ...)
        value = None if isinstance(value, list) and not value else value
        if type(value) is not type(default) or value != default:
            raise NeurosimError(
                f"neurosim.keras does not support {name}={value!r:.40} in {owner}. Leave it out, "
                "or use model.network, the NetworkModel underneath."
            )


def missing_names(offered: str) -> Callable[[str], NoReturn]:
    """Return a module's __getattr__, so that importing a class we lack says so."""

    def refuse(name: str) -> NoReturn:
        if name[0].isupper():
            raise NeurosimError(f"neurosim.keras does not support {name}. It has {offered}.")
        raise AttributeError(f"neurosim.keras does not support {name}. It has {offered}.")

    return refuse
