"""A student who works a one-hidden-layer sheet on paper. It shares no arithmetic with neurosim."""

import math

ACTIVATIONS = {
    "sigmoid": (lambda z: 1 / (1 + math.exp(-z)), lambda z, a: a * (1 - a)),
    "tanh": (math.tanh, lambda z, a: 1 - a * a),
}
# Where each slip is made.
SLIPS = {
    "forgot_bias": "z(h2)",
    "forgot_activation": "a(h1)",
    "forgot_derivative": "delta(h2)",
    "wrong_sign": "delta(o1)",
    "factor_of_two": "delta(o2)",
    "forgot_learning_rate": "new(x1,h1)",
    "used_updated_weight": "delta(h1)",
    "missed_path": "delta(h2)",
}


def work(sheet, slip=None, decimals=4, carry=True, round_terms=False):
    """Return the answers to a half_sse sheet. With `carry`, each line uses the rounded ones."""
    weight, rate, answers = sheet.network.parameters, sheet.rate, {}
    inputs, hidden, outputs = (layer.names for layer in sheet.network.layers)
    function, slope = ACTIVATIONS[sheet.network.layers[1].activation.name]
    sign = -1 if sheet.notation == "error" else 1
    a = {"bias": 1, **dict(zip(inputs, sheet.examples.inputs[0], strict=True))}
    y, z, delta = dict(zip(outputs, sheet.examples.targets[0], strict=True)), {}, {}

    def write(key, value):
        answers[key] = f"{value:.{decimals}f}"
        return float(answers[key]) if carry else value

    def term(value):
        return round(value, decimals) if round_terms else value

    def slips(name, key):
        return slip == name and SLIPS[name] == key

    for name in hidden + outputs:
        total = sum(
            term(weight[source, name] * a[source])
            for source in (inputs if name in hidden else hidden)
        )
        z[name] = write(
            f"z({name})", total + weight["bias", name] * (not slips("forgot_bias", f"z({name})"))
        )
        a[name] = write(
            f"a({name})", z[name] if slips("forgot_activation", f"a({name})") else function(z[name])
        )
    write("loss", sum(term((a[name] - y[name]) ** 2 / 2) for name in outputs))
    for name in outputs + hidden:
        key = f"delta({name})"
        if name in outputs:
            pull = sign * (a[name] - y[name])
        else:
            shift = rate * sign * a[name] * slips("used_updated_weight", key)
            paths = outputs[:1] if slips("missed_path", key) else outputs
            pull = sum(term((weight[name, end] - shift * delta[end]) * delta[end]) for end in paths)
        pull *= -1 if slips("wrong_sign", key) else 2 if slips("factor_of_two", key) else 1
        delta[name] = write(
            key, pull * (1 if slips("forgot_derivative", key) else term(slope(z[name], a[name])))
        )
    for source, name in weight:
        gradient, key = (
            write(f"grad({source},{name})", sign * delta[name] * a[source]),
            f"new({source},{name})",
        )
        write(
            key,
            weight[source, name] - gradient * (1 if slips("forgot_learning_rate", key) else rate),
        )
    return {key: answer for key, answer in answers.items() if key in sheet.answers}
