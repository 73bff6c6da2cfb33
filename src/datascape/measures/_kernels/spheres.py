"""T1: the spheres that grow around each row until they meet another class."""

from typing import Any, NamedTuple

import numpy as np

from datascape._utils.jit import kernel, step
from datascape.measures._kernels import screening, simd
from datascape.measures._kernels.kd_tree import CHILD, MAX_DEPTH, START, STOP, Index
from datascape.measures._kernels.screening import ALL, Packet, screen, widen
from datascape.measures._kernels.simd import WIDTH, item, load, maximum, plain, spread

AGAINST_ROUNDING = 1e-9
RELATIVE_ROUNDING = 2.0**-48  # or noise would decide whether a far row's sphere absorbs its whole class
_STRIP = 32  # rows screened against the largest of their spheres


class Spheres(NamedTuple):
    """A row's sphere has the radius order × epsilon."""

    epsilon: float
    orders: np.ndarray
    radii: np.ndarray  # float32, rounded well upwards, as the index orders the rows
    node_radii: np.ndarray  # the largest of those under each node of the index
    absorbed: np.ndarray  # once `absorb` has seen a row: 1 + the row whose sphere holds its own, or 0


@kernel
def grow_spheres(index: Index, enemy_squares: np.ndarray) -> Spheres:
    n, nodes, least = len(enemy_squares), index.nodes, np.inf
    for square in enemy_squares:
        least = square if 0 < square < least else least
    epsilon = 0.55 * np.sqrt(least) if least < np.inf else 1.0
    orders, radii, node_radii = np.zeros(n), np.zeros(n, np.float32), np.zeros(len(nodes), np.float32)
    for row in range(n):
        orders[row] = max(np.floor(np.sqrt(enemy_squares[row]) / epsilon + AGAINST_ROUNDING) - 1, 0.0)
    for node in range(len(nodes) - 1, -1, -1):
        child, largest = nodes[node, CHILD], 0.0
        if child:
            largest = max(node_radii[child], node_radii[child + 1])
        else:
            for at in range(nodes[node, START], nodes[node, STOP]):
                radius = radii[at] = item(orders, item(index.order, at)) * epsilon * (1 + 2.0**-21) + 1e-30
                largest = max(largest, radius)
        node_radii[node] = largest
    return Spheres(epsilon, orders, radii, node_radii, np.zeros(n, np.int64))


@step
def _limit(radii: Any, larger: Any, epsilon: float, allowance: Any, size: int) -> Any:
    """The screens' limit for the centre of a `larger` sphere; negative in a lane that it cannot absorb."""
    reach = spread(larger) - radii
    return simd.where(reach > epsilon / 2, widen(reach * reach, allowance, size), -1.0)


@step
def _absorb_packet(
    index: Index, packet: Packet, root: int, spheres: Spheres, orders: Any, allowance: Any, stack: np.ndarray
) -> Any:
    """Each lane's `absorbed`. Such a lane's order becomes infinite, so it asks for no more."""
    size, nodes, epsilon = index.points.shape[1], index.nodes, spheres.epsilon
    radii, stack[0], depth = simd.convert(orders * epsilon, np.float32), root, 1
    absorbed = spread(plain(0))
    while depth:
        depth -= 1
        node = item(stack, depth)
        limit = _limit(radii, item(spheres.node_radii, node), epsilon, allowance, size)
        if not (simd.bits(limit > 0) and simd.bits(screening.reaches_box(index, packet, node, limit))):
            continue
        if item(nodes, 4 * node + CHILD):
            depth = screening.push_children(index, packet, node, stack, depth)
            continue
        stop = item(nodes, 4 * node + STOP)
        for start in range(item(nodes, 4 * node + START), stop, _STRIP):
            count, largest = min(_STRIP, stop - start), np.float32(0)
            for at in range(start, start + count):
                largest = max(largest, item(spheres.radii, at))
            limit = _limit(radii, largest, epsilon, allowance, size)
            if not simd.bits(limit > 0):
                continue
            for turn in range(screen(index, packet, start, count, limit, allowance, plain(ALL))):
                place = item(packet.passed, turn)
                limit = _limit(radii, item(spheres.radii, start + place), epsilon, allowance, size)
                if simd.bits(load(packet.squares, place * WIDTH) <= limit):
                    row = item(index.order, start + place)
                    larger = item(spheres.orders, row) * (1 - RELATIVE_ROUNDING)
                    reach = maximum((orders - larger + AGAINST_ROUNDING) * -epsilon, 0.0)
                    outside = reach * reach <= screening.exact_squares(index, packet, place, row)
                    orders = simd.where(outside, orders, np.inf)
                    absorbed = simd.where(outside, absorbed, row + 1)
                    radii = simd.convert(orders * epsilon, np.float32)
    return absorbed


@kernel
def absorb(index: Index, labels: np.ndarray, chosen: np.ndarray, spheres: Spheres) -> None:
    """Mark those of the `chosen` rows whose sphere lies inside a larger one of their class."""
    packet, stack = screening.new_packet(index.points.shape[1]), np.zeros(MAX_DEPTH, np.int64)
    lanes, found, start = np.zeros(WIDTH, np.int64), np.zeros(WIDTH, np.int64), plain(0)
    while start < len(chosen):
        count, allowance = screening.fill_packet(packet, index.points, labels, chosen, start, lanes)
        orders = simd.gather(spheres.orders, lanes, 0, 1, 0)
        simd.store(
            found, 0, _absorb_packet(index, packet, labels[lanes[0]], spheres, orders, allowance, stack)
        )
        for lane in range(count):
            spheres.absorbed[lanes[lane]] = found[lane]
        start += count
