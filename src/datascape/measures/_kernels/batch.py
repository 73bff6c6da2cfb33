"""The search's short cut: the thesis's 14 measures of many small problems in one compiled call.

It gives the values that the registry's functions give. A new measure needs nothing here.
"""

import numpy as np

from datascape._utils.jit import kernel
from datascape.measures._kernels import nearest, neighbourhood, overlap
from datascape.measures._kernels.distance import embed, interpolate
from datascape.measures._kernels.kd_tree import build_index
from datascape.measures._kernels.linearity import linear_measures
from datascape.measures._kernels.nearest import ENEMIES, EVERYONE, FRIENDS, Neighbours, no_neighbours, search
from datascape.measures._kernels.preparation import Settings, prepare
from datascape.measures._kernels.prim import grow, plant
from datascape.measures._kernels.simd import item, plain
from datascape.measures._kernels.spheres import absorb, grow_spheres
from datascape.measures._kernels.svm import MAX_STEPS, fit_hyperplane

# Columns, in the order of THESIS_MEASURES.
F1, F1V, F2, F3, F4, L1, L2, L3, N1, N2, N3, N4, T1, T2 = range(14)


@kernel
def score_population(
    table: np.ndarray,
    nominal: np.ndarray,
    masks: np.ndarray,
    codes: np.ndarray,
    wanted: np.ndarray,
    settings: Settings,
    scores: np.ndarray,
) -> None:
    """Write the `wanted` measures of each mask's rows into its row of `scores`, which starts as NaN.

    `codes` has a row of class codes for each mask, or one for all.
    """
    m, total = table.shape
    rows, signals, one = np.zeros(total, np.int64), np.zeros(2, np.int64), plain(1)
    linear = wanted[L1] or wanted[L2] or wanted[L3]
    two_class = linear or wanted[F1] or wanted[F1V] or wanted[F2] or wanted[F3] or wanted[F4]
    indexed = wanted[N2] or wanted[N3] or wanted[N4] or wanted[T1]
    for candidate in range(len(masks)):
        n, score = plain(0), scores[candidate]
        for row in range(total):
            rows[np.uint64(n)] = row
            n += masks[candidate, row]
        known, picked = np.empty((m, n)), np.zeros(n, np.int64)
        for at in range(n):
            picked[at] = item(codes, candidate % len(codes) * total + item(rows, at))
        for j in range(m):
            for at in range(n):
                known[j, at] = item(table, j * total + item(rows, at))
        sample = prepare(known, nominal, picked, settings.fill_by_class)
        labels, classes = sample.labels, len(sample.starts) - 1
        if classes < 2:
            continue
        score[T2] = n / m

        problems = 0 if not two_class else 1 if classes == 2 else classes
        for column in range(N1):
            score[column] = 0.0
        for label in range(problems):
            pair = sample
            if classes > 2:
                for at in range(n):
                    picked[at] = labels[at] == label
                pair = prepare(known, nominal, picked, settings.fill_by_class)
            if wanted[F1]:
                score[F1] += overlap.fisher_ratios(pair, settings.pool)[0][0]
            if wanted[F1V]:
                score[F1V] += overlap.directional_fisher_ratio(pair, overlap.RELATIVE_CUTOFF)[0]
            if wanted[F2] or wanted[F3] or wanted[F4]:
                for column, value in enumerate(overlap.overlap_measures(pair, wanted[F4])[:3]):
                    score[F2 + column] += value
            if linear:
                weights, bias, steps = fit_hyperplane(pair.unit, pair.labels, settings.C, signals)
                errors = linear_measures(pair, weights, bias, settings, wanted[L3])
                for column, value in enumerate(errors):
                    # A search would seek out any set on which the solver fails, so such a set gets no value.
                    score[L1 + column] += value if steps < MAX_STEPS else np.nan
        for column in range(N1):
            score[column] /= problems

        if not (indexed or wanted[N1]):
            continue
        points, metric = embed(sample, settings.scaling, settings.vdm)
        if wanted[N1]:
            tree = plant(points, one)
            grow(tree, points, metric, signals, None, one - 1)
            score[N1] = neighbourhood.boundary_share(tree.parents, labels)
        if not indexed:
            continue
        index = build_index(points, metric, sample.members, sample.starts)
        friends, enemies = no_neighbours(n, one), no_neighbours(n, one)
        nobody = nearest.excluding_self(one - 1)
        if wanted[N2] or wanted[N3]:
            search(index, points, labels, index.order, plain(FRIENDS), nearest.excluding_self(n), friends)
        if wanted[N2] or wanted[N3] or wanted[T1]:
            # N3 alone has no use for an enemy beyond the nearest friend.
            for row in range(0 if wanted[N2] or wanted[T1] else n):
                enemies.tags[row, 0] = friends.tags[row, 0]
            search(index, points, labels, index.order, plain(ENEMIES), nobody, enemies)
            score[N2] = neighbourhood.distance_ratio(friends, enemies)
            score[N3] = neighbourhood.leave_one_out_error(friends, enemies)
        if wanted[T1]:
            spheres, kept = grow_spheres(index, enemies.squares), n
            absorb(index, labels, index.order, spheres)
            for absorbed in spheres.absorbed:
                kept -= absorbed > 0
            score[T1] = kept / n
        if wanted[N4]:
            between = interpolate(sample, points, metric, settings.seed, one - 1, 2 * n)
            wrong, chosen = neighbourhood.sift(index, between)
            found = Neighbours(between.tags, np.zeros(2 * n))
            search(index, between.points, between.labels, chosen, plain(EVERYONE), nobody, found)
            score[N4] = (wrong + len(neighbourhood.misled(found, chosen, between.labels, labels))) / (2 * n)
