"""Draws a tree on a small grid, with straight edges that never cross."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from heapq import nsmallest
from itertools import count, product
from typing import NamedTuple

from engine.world.tiles import Tile

MAX_DEGREE = 3
# How many drawings of each subtree are kept. More give a smaller grid, and take longer.
_KEPT = 4
# A cell is a complex number, so that to turn a drawing is to multiply it.
_WEST, _ONWARD = -1 + 0j, (1 + 0j, 1j, -1j)


class _Drawing(NamedTuple):
    """A subtree with its root at 0. The way west is clear, for the edge to its parent."""

    nodes: tuple[tuple[str, complex], ...]
    # Those of its nodes, and those that its edges pass through.
    cells: frozenset[complex]

    def mirrored(self) -> "_Drawing":
        nodes = tuple((node, cell.conjugate()) for node, cell in self.nodes)
        return _Drawing(nodes, frozenset(cell.conjugate() for cell in self.cells))

    def extent(self) -> tuple[float, float]:
        xs, ys = [cell.real for cell in self.cells], [cell.imag for cell in self.cells]
        return max(xs) - min(xs) + 1, max(ys) - min(ys) + 1

    def cost(self) -> float:
        long, short = sorted(self.extent(), reverse=True)
        return long * short + max(long, 1.5 * short) ** 2 / 2 + len(self.cells)


@lru_cache(maxsize=16)
def draw_tree(edges: tuple[tuple[str, str], ...]) -> dict[str, Tile]:
    """Return each node's cell, from (0, 0), in a grid that is no higher than it is wide.

    No node may have more than `MAX_DEGREE` edges. Of a graph in several parts, one is drawn.
    """
    joined = defaultdict[str, list[str]](list)
    for a, b in edges:
        joined[a].append(b)
        joined[b].append(a)
    if not joined:
        return {}
    children = _children(joined, _centroid(joined))
    root, drawings = next(iter(children)), dict[str, list[_Drawing]]()
    for node in reversed(children):
        kept = [_Drawing(((node, 0j),), frozenset([0j]))]
        ways = (*_ONWARD, _WEST) if node == root else _ONWARD
        below = sorted((drawings.pop(child) for child in children[node]), key=_size, reverse=True)
        for number, options in enumerate(below, 1):
            both_ways = [*options, *(option.mirrored() for option in options)]
            grown = {
                joined_up.cells: joined_up
                for drawing, child in product(kept, both_ways)
                for joined_up in _attached(drawing, child, ways, len(below) - number)
            }
            # A mirror image would only take the place of a different drawing.
            distinct = {_shape(drawing): drawing for drawing in grown.values()}
            kept = nsmallest(_KEPT, distinct.values(), key=_Drawing.cost)
        drawings[node] = kept
    best = drawings[root][0]
    width, height = best.extent()
    cells = {node: cell * (1j if height > width else 1) for node, cell in best.nodes}
    left, top = min(c.real for c in cells.values()), min(c.imag for c in cells.values())
    return {node: (int(c.real - left), int(c.imag - top)) for node, c in cells.items()}


def _size(options: list[_Drawing]) -> int:
    return len(options[0].nodes)


def _shape(drawing: _Drawing) -> tuple[float, float, int]:
    middle = sum(drawing.cells)
    return middle.real, abs(middle.imag), len(drawing.cells)


def _attached(
    drawing: _Drawing, child: _Drawing, ways: tuple[complex, ...], to_come: int
) -> Iterator[_Drawing]:
    """The child hung as near as it fits in each clear direction, with ways left for the rest."""
    clear = [way for way in ways if way not in _blocked(drawing.cells)]
    for way in clear:
        turned = [cell * way for cell in child.cells]
        for length in count(1):
            cells = {cell + way * length for cell in turned}
            if not cells.isdisjoint(drawing.cells):
                continue
            blocked = _blocked(cells)
            left = sum(other != way and other not in blocked for other in clear)
            if left >= to_come and (_WEST in ways or _WEST not in blocked):
                break
        nodes = tuple((node, (cell + length) * way) for node, cell in child.nodes)
        edge = (way * step for step in range(length))
        yield _Drawing(drawing.nodes + nodes, drawing.cells.union(cells, edge))


def _blocked(cells: frozenset[complex] | set[complex]) -> set[complex]:
    """The directions from 0 in which any of the cells lies."""
    return {cell / abs(cell) for cell in cells if cell and not (cell.real and cell.imag)}


def _children(joined: dict[str, list[str]], root: str) -> dict[str, list[str]]:
    """Each node's children, with every parent before its own."""
    order, seen, children = [root], {root}, {}
    for node in order:
        children[node] = [other for other in joined[node] if other not in seen]
        seen.update(children[node])
        order += children[node]
    return children


def _centroid(joined: dict[str, list[str]]) -> str:
    """The node whose largest branch is smallest."""
    children, sizes = _children(joined, next(iter(joined))), dict[str, int]()
    for node in reversed(children):
        sizes[node] = 1 + sum(sizes[child] for child in children[node])
    return next(node for node, size in sizes.items() if 2 * size > len(children))
