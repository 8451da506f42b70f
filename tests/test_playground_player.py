"""What the step player is given to draw."""

import json

import numpy as np
from playground_for_tests import Page, as_csv, flower_rows

import neurosim as ns
from neurosim.pictures.step_player import player_data


def digits_player(rows):
    X, Y = ns.datasets.digits()
    model = ns.NetworkModel([64, 32, 10], output="softmax", seed=0)
    history = model.train(X[:rows], np.eye(10)[Y[:rows]], 1, batch_size=rows, progress=False)
    return player_data(history.trace(0, 0))


def test_every_drawn_dendrite_of_a_large_network_jumps_to_its_gradient():
    player = digits_player(rows=1)
    jumps = {link: player["moments"][index] for link, _, index in player["jumps"]}
    assert len(player["diagram"]["links"]) > 100
    for link in player["diagram"]["links"]:
        assert jumps[link["id"]]["equation"][0] == f"grad({link['id'].replace('-', ',')})"
        assert jumps[link["id"]]["lit"][0] == link["id"]
    assert len(jumps) == 65 * 32 + 33 * 10


def test_a_batch_of_32_keeps_every_rows_forward_pass():
    phases = {moment["phase"] for moment in digits_player(rows=32)["moments"]}
    assert {f"forward, row {row}" for row in range(1, 33)} <= phases


def labels_of(player):
    return [neuron["label"] for neuron in player["diagram"]["neurons"] if neuron["label"]]


def test_a_tables_columns_and_classes_appear_by_name():
    page = Page()
    page.drop("flowers.csv", as_csv(flower_rows()))
    player = page.do("step")["player"]
    assert labels_of(player)[:2] == ["length", "width"]
    assert "rose" in labels_of(player)[-1]
    assert "length → h1" in [name for _, name, _ in player["jumps"]]
    assert "length = " in player["moments"][0]["heading"]
    assert "grad(length,h1)" in [moment["equation"][0] for moment in player["moments"]]
    assert page.do("why", link="x1-h1")["why"][0] == "Why length → h1 moves"


def test_a_table_model_outside_the_playground_appears_by_name(tmp_path):
    path = tmp_path / "flowers.csv"
    path.write_bytes(as_csv(flower_rows()))
    network = ns.learn(path, epochs=1, seed=0, quiet=True).network
    labels = labels_of(player_data(network.trace([0.5, -0.5], [0, 0, 1])))
    assert labels[:2] == ["length", "width"] and "rose" in labels[-1]


def test_extra_inputs_keep_their_names_outside_the_playground():
    X, Y = ns.datasets.gate("xor")
    X = ns.datasets.with_features(X, "x1*x2")
    history = ns.NetworkModel([3, 1], seed=0).train(X, Y, 1, progress=False)
    assert "x1*x2" in labels_of(player_data(history.trace()))


def test_extra_inputs_appear_by_name():
    player = Page("rows=30&features=x1*x2").do("step")["player"]
    assert labels_of(player) == ["x1*x2"]
    assert "x3" not in json.dumps([moment["equation"] for moment in player["moments"]])


def test_a_tables_map_opens_on_amounts_and_its_history_keeps_the_names(tmp_path):
    header, *rows = flower_rows()
    table = [["pot", *header], *(["ab"[index % 2], *row] for index, row in enumerate(rows))]
    page = Page()
    page.drop("flowers.csv", as_csv(table))
    assert [axis["name"] for axis in page.scene["board"]["axes"]] == ["length", "width"]
    (tmp_path / "flowers.csv").write_bytes(as_csv(table))
    history = ns.learn(tmp_path / "flowers.csv", epochs=1, seed=0, quiet=True).history
    assert "length" in labels_of(player_data(history.trace()))
