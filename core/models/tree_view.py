"""A fitted regression tree in an operator's words and the columns' own units."""

from dataclasses import dataclass

import numpy as np

from core.models.cases import Cases, Framing
from core.models.design import Channel, Design
from core.models.families import Learner
from core.models.features import Feature
from core.text import number, quantity

_DEEPEST = 3  # questions from the root to a drawn leaf


@dataclass(frozen=True)
class Node:
    answer: str  # the mean prediction of its rows
    rows: int
    question: str = ""
    branches: tuple[Node, ...] = ()  # for yes and for no
    cut: bool = False  # the tree goes on below


def tree_view(learner: Learner, cases: Cases, framing: Framing, design: Design, outcome: str) -> Node:
    tree = learner.engine.estimators[0].tree_  # type: ignore[attr-defined]
    (means, spreads), (centre, spread) = learner.scales["table"], learner.scales["targets"][:, 0]
    usual = 0 if framing.span else float(cases.anchor[0])

    def amount(name: str, value: float) -> str:
        channel, unit = design.channels[name], design.plant.unit(name)
        value += usual * (name == outcome)
        if not framing.span:
            return quantity(float(channel.unscaled(np.array(value), framing.log)), unit)
        return f"recent level {'+' if value >= 0 else '−'} {quantity(abs(_step(channel, value, framing.log)), unit, 2)}"

    def question(feature: Feature, threshold: float) -> str:
        name, how = feature
        if name in design.categories:
            return f"{design.plant.label(name)} {how.replace('is ', 'is not ', 1)}?"
        if not name:
            return f"{how.capitalize()} below {number(threshold, 2)}?"
        return f"{design.plant.label(name)}{'' if how == 'newest' else f' ({how})'} below {amount(name, threshold)}?"

    def node(at: int, depth: int) -> Node:
        answer, rows = amount(outcome, tree.value[at].item() * spread + centre), int(tree.n_node_samples[at])
        if tree.children_left[at] < 0 or depth == _DEEPEST:
            return Node(answer, rows, cut=bool(tree.children_left[at] >= 0))
        place = tree.feature[at]
        asked = question(cases.features.columns[place], tree.threshold[at] * spreads[place] + means[place])
        branches = (node(tree.children_left[at], depth + 1), node(tree.children_right[at], depth + 1))
        return Node(answer, rows, asked, branches)

    return node(0, 0)


def _step(channel: Channel, departure: float, log: bool) -> float:
    """A departure in the column's units; on the log scale, as it would be from the column's median."""
    return (
        float(channel.unscaled(channel.scaled(np.array(channel.median), log) + departure, log)) - channel.median
        if log and channel.offset
        else departure
    )
