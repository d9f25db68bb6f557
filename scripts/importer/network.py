"""What a front end finds in a model."""

from dataclasses import dataclass, field
from typing import Any

from importer.graph import Graph

Keys = dict[str, Any]


@dataclass(frozen=True)
class Layer:
    origin: str  # the operator, as the model names it
    keys: Keys  # those of a workload's layer, with a Tensor for each tensor
    notes: tuple[str, ...] = ()  # how the layer differs in form from the operator
    drift: float | None = None  # if the importer quantised it: the relative error of its results


@dataclass(frozen=True)
class LeftOut:
    operator: str
    reason: str = ""  # none, if the accelerator runs no operator of this kind


@dataclass
class Network:
    runtime: str  # what computed `expect`
    layers: list[Layer] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    graph: Graph = field(default_factory=Graph)

    def layer_name(self, index: int) -> str:
        """Holds once all layers are there."""
        return f"L{index:0{max(len(str(len(self.layers) - 1)), 2)}}"
