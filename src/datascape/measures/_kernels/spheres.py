"""T1: the spheres that grow around each row until they meet another class."""

from typing import Any, NamedTuple

import numpy as np

from datascape._utils.jit import kernel, step
from datascape.measures._kernels import screening, simd
from datascape.measures._kernels.distance import squared_distances
from datascape.measures._kernels.kd_tree import CHILD, MAX_DEPTH, START, STOP, Index
from datascape.measures._kernels.screening import STRIP, Packet, screen, widen
from datascape.measures._kernels.simd import WIDTH, item, maximum, plain

AGAINST_ROUNDING = 1e-9
RELATIVE_ROUNDING = 2.0**-48  # or noise would decide whether a far row's sphere absorbs its whole class


class Spheres(NamedTuple):
    """A row's sphere has the radius order × epsilon."""

    epsilon: float
    orders: np.ndarray
    indexed_orders: np.ndarray  # the same, as the index orders the rows
    node_orders: np.ndarray  # the highest order under each node of the index
    absorbed: np.ndarray  # 1 for a row whose sphere lies inside another, once `absorb` has seen it


@kernel
def grow_spheres(index: Index, enemy_squares: np.ndarray) -> Spheres:
    n, nodes, least = len(enemy_squares), index.nodes, np.inf
    for square in enemy_squares:
        least = square if 0 < square < least else least
    epsilon = 0.55 * np.sqrt(least) if least < np.inf else 1.0
    orders, indexed, node_orders = np.zeros(n), np.zeros(n), np.zeros(len(nodes))
    for row in range(n):
        orders[row] = max(np.floor(np.sqrt(enemy_squares[row]) / epsilon + AGAINST_ROUNDING) - 1, 0.0)
    for node in range(len(nodes) - 1, -1, -1):
        child, highest = nodes[node, CHILD], 0.0
        if child:
            highest = max(node_orders[child], node_orders[child + 1])
        else:
            for at in range(nodes[node, START], nodes[node, STOP]):
                indexed[at] = item(orders, item(index.order, at))
                highest = max(highest, indexed[at])
        node_orders[node] = highest
    return Spheres(epsilon, orders, indexed, node_orders, np.zeros(n, np.int64))


@step
def _squared_reach(orders: Any, larger: float, epsilon: float) -> Any:
    """How near to each lane a sphere of order `larger` must be centred to absorb it, squared."""
    reach = maximum((orders - larger * (1 - RELATIVE_ROUNDING) + AGAINST_ROUNDING) * -epsilon, 0.0)
    return reach * reach


@step
def _limit(orders: Any, larger: float, epsilon: float, allowance: Any, size: int) -> Any:
    """The screens' limit for that reach; negative in a lane that no such sphere can absorb."""
    reach = simd.convert(_squared_reach(orders, larger, epsilon), np.float32)
    return simd.where(orders < larger, widen(reach, allowance, size), -1.0)


@step
def _absorb_packet(
    index: Index, packet: Packet, root: int, spheres: Spheres, orders: Any, allowance: Any, stack: np.ndarray
) -> int:
    """A bit for each lane that is absorbed. Such a lane's order becomes infinite, so it asks for no more."""
    size, nodes, epsilon = index.points.shape[1], index.nodes, spheres.epsilon
    # With many coordinates it pays to fit the limit to every few rows.
    strip = STRIP if size <= 16 else 4
    stack[0], depth = root, 1
    while depth:
        depth -= 1
        node = item(stack, depth)
        highest = item(spheres.node_orders, node)
        if not simd.bits(orders < highest):
            continue
        limit = _limit(orders, highest, epsilon, allowance, size)
        if not simd.bits(screening.reaches_box(index, packet, node, limit)):
            continue
        if item(nodes, 4 * node + CHILD):
            depth = screening.push_children(index, packet, node, stack, depth)
            continue
        end = item(nodes, 4 * node + STOP)
        for start in range(item(nodes, 4 * node + START), end, strip):
            stop, highest = min(start + strip, end), 0.0
            for at in range(start, stop):
                highest = max(highest, item(spheres.indexed_orders, at))
            if not simd.bits(orders < highest):
                continue
            passed = screen(index, packet, start, stop, _limit(orders, highest, epsilon, allowance, size))
            before = orders
            while passed:
                row = item(index.order, start + simd.lowest_bit(passed))
                passed &= passed - 1
                squares = squared_distances(packet.exact, plain(0), index.points, row, index.metric)
                reach = _squared_reach(before, item(spheres.orders, row), epsilon)
                orders = simd.where(reach <= squares, orders, np.inf)
    return simd.bits(orders == np.inf)


@kernel
def absorb(index: Index, labels: np.ndarray, chosen: np.ndarray, spheres: Spheres) -> None:
    """Mark those of the `chosen` rows whose sphere lies inside a larger one of their class."""
    packet, stack = screening.new_packet(index.points.shape[1]), np.zeros(MAX_DEPTH, np.int64)
    lanes, start = np.zeros(WIDTH, np.int64), plain(0)
    while start < len(chosen):
        count, allowance = screening.fill_packet(packet, index.points, labels, chosen, start, lanes)
        orders = simd.gather(spheres.orders, lanes, 0, 1, 0)
        absorbed = _absorb_packet(index, packet, labels[lanes[0]], spheres, orders, allowance, stack)
        for lane in range(count):
            spheres.absorbed[lanes[lane]] = absorbed >> lane & 1
        start += count
