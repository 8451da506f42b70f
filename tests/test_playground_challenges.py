"""Each challenge begins unmet, and is met by following its hint."""

import pytest
from playground_for_tests import Page

from neurosim.playground.challenges import CHALLENGES

# For each title: the settings to change, the edits to make, and the most epochs to play.
SOLUTIONS = {
    "Make an OR gate by hand": ({}, ["set:x1:o1:1", "set:x2:o1:1"], 0),
    "Make an AND gate by hand": ({}, ["set:bias:o1:-1.5"], 0),
    "Let the neuron find its own weights": ({}, [], 20),
    "Can one neuron do XOR?": ({}, [], 100),
    "XOR with a hidden layer": ({"hidden": 4}, [], 500),
    "Fence in the circle": ({"hidden": 3}, [], 200),
    "A better question": ({"features": "x1^2,x2^2"}, [], 100),
    "Steps that are too big": ({"rate": 0.1}, [], 500),
    "Steps that are too small": ({"optimizer": "adam", "rate": 0.03}, [], 30),
    "Cut it down": ({"hidden": 4, "l1": 0.001}, [], 100),
    "The spiral, with few neurons": ({"hidden": "7,5", "optimizer": "adam", "rate": 0.01}, [], 500),
    "Cure overfitting": ({"l2": 0.03}, [], 500),
}


def opened(number):
    page = Page()
    page.do("challenge", number=number)
    return page


def meets_goal_within(page, epochs):
    return page.has_met_goal or any(
        page.train(10) and page.has_met_goal for _ in range(epochs // 10)
    )


@pytest.mark.parametrize("title", SOLUTIONS)
def test_it_begins_unmet_and_its_hint_meets_it(title):
    settings, edits, epochs = SOLUTIONS[title]
    page = opened([challenge.title for challenge in CHALLENGES].index(title))
    assert not page.has_met_goal
    page.set(**settings)
    page.edit(*edits)
    assert meets_goal_within(page, epochs), page.frame["scores"]
    assert page.scene["setup"]["title"] == title


def test_every_challenge_has_a_solution():
    assert list(SOLUTIONS) == [challenge.title for challenge in CHALLENGES]


@pytest.mark.parametrize(("number", "epochs"), [(7, 100), (8, 30), (11, 500)])
def test_playing_alone_does_not_cure_a_bad_setting(number, epochs):
    assert not meets_goal_within(opened(number), epochs)


def test_other_data_end_a_challenge_only_for_whoever_is_solving_it():
    teacher = Page()
    teacher.set(task="Beat this", goal="accuracy>=90")
    teacher.set(data="moons")
    student = Page(teacher.scene["address"])
    assert student.scene["setup"]["task"] == "Beat this"
    student.set(noise=0)
    assert student.scene["setup"]["task"] == ""


def test_a_verdict_is_withdrawn_once_the_loss_falls_again():
    page = Page("data=spiral&hidden=8,8&rate=0.03&speed=epoch")
    page.train(100)
    page.do("play")
    assert "doctor" in page.do("doctor")["message"]
    page.controller.timeline.train(600, page.controller.setup.training())
    assert page.do("tick")["message"] == ""
