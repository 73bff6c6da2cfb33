"""Every figure and table of a run. The Snakefile imports this, so functions are named and not imported."""

from collections.abc import Mapping
from typing import Any

from datascape.thesis.entry import Exhibit
from datascape.thesis.sources import sources

_TRIO, _MAP = "uci trio trio_scores random_state", "landscape grid components"
# Exhibits with the same sources share a job, since starting one costs more than drawing a figure.
SKETCHES = sources(
    "sketches",
    "shapes shape_files boards board_scores experiments summary random_state "
    "measure_kernels operator_kernels learner_kernels",
)
MEASURES = sources("measures", f"{_MAP} uci collections")
PSP = sources("psp", "psp uci psp_costs psp_scores")
POOL = sources(
    "pool",
    f"{_TRIO} {_MAP} pool collection_size alpha favoured masks_file seed_files seed_kinds learner_kernels",
)
SCORES = sources(
    "scores",
    f"{_MAP} scores collections order results entrants diagrams uci uci_files boards "
    "published_file measuring",
)
_JUDGED = f"{_TRIO} psp study_files study_titles collections s4 scores s4_learners"

# fmt: off
_ENTRIES = (
    Exhibit("fig-2-3", POOL, "thesis.winners:sizes", "plots.accuracies:collection_sizes",
        """Instances and attributes of the problems in the three collections. The collections share no
        problem, and none holds two near copies."""),
    Exhibit("fig-2-4", POOL, "thesis.winners:accuracies", "plots.accuracies:accuracy_by_problem",
        """Test accuracy of the three learners on each problem of the three collections. Each collection was
        picked so that one learner would come first."""),
    Exhibit("fig-2-5", POOL, "thesis.winners:diagrams", "plots.critical_difference:critical_difference",
        """Critical differences on the three collections. Each is Bonferroni-Dunn's test against the best
        ranked. The problems were picked for their results, so the tests show what an unaware reader would
        conclude."""),
    Exhibit("fig-2-6", POOL, "thesis.winners:differences", "plots.accuracies:pair_differences",
        """Differences in accuracy between pairs of learners on the three collections. A box is green where
        Friedman's test and then Nemenyi's find a difference in rank. Whiskers reach 1.5 box lengths."""),
    Exhibit("table-2-3", POOL, "thesis.winners:one", "thesis.winners:one_latex",
        """Accuracy and rank of the three learners on the first collection. It was picked for the first of
        them.""", given={"number": 1}),
    Exhibit("table-2-4", POOL, "thesis.winners:one", "thesis.winners:one_latex",
        """Accuracy and rank of the three learners on the second collection. It was picked for the second of
        them.""", given={"number": 2}),
    Exhibit("table-2-5", POOL, "thesis.winners:one", "thesis.winners:one_latex",
        """Accuracy and rank of the three learners on the third collection. It was picked for the third of
        them.""", given={"number": 3}),
    WINNERS := Exhibit("table-2-6", POOL, "thesis.winners:summary", "thesis.winners:summary_latex",
        """Mean ranks on the three collections, and whether each win is significant. An integer program picked
        the problems, to make the narrowest of the three wins as wide as it can be. Beside that stands how
        often each learner comes first on eight problems drawn at random."""),
    Exhibit("fig-3-1", SKETCHES, "thesis.concepts:ambiguity", "plots.sketches:sketch_panels",
        """Two sources of ambiguous classes: (a) the classes themselves overlap, and (b) the attribute that
        would tell them apart is lacking. Panel (c), which is ours, gives that attribute back. N3 is the
        nearest neighbour's leave-one-out error on the rows shown. The rows of this chapter's figures are
        drawn from the run's seed and measured with the default settings.""",
        look={"height": 2.85, "size": 4}),
    Exhibit("fig-3-2", SKETCHES, "thesis.concepts:geometries", "plots.sketches:sketch_panels",
        """Four problems with boundaries of growing complexity. They are (a) linear with a wide margin and
        compact classes, (b) linear with a narrow margin and spread classes, (c) curved, and (d) a
        checkerboard. A low F1 or a high N1 marks a hard problem. F1 looks at one attribute at a time, so an
        oblique line can seem harder to it than a curve.""", look={"height": 2.3, "size": 3}),
    Exhibit("fig-3-3", SKETCHES, "thesis.concepts:overlap_interval", "plots.sketches:sketch_panels",
        """The overlap interval of one attribute, from the higher of the two classes' minima to the lower of
        their maxima. F2 is its share of the attribute's range, and F3 the share of rows outside it.""",
        look={"height": 1.7, "keys": {"interval": "Overlap interval"}}),
    Exhibit("fig-3-4", SKETCHES, "thesis.concepts:disambiguation", "plots.sketches:sketch_panels",
        """How F4 removes ambiguity, one attribute at a time. (a) The best attribute separates the rows
        outside its overlap interval, a share F3. (b) Those rows are removed, and the other attribute's
        interval is found on the rest. F4 is the share of all rows that are not ringed.""",
        look={"height": 3.7,
              "keys": {"interval": "Overlap interval", "ghost": "Removed", "ring": "Still ambiguous"}}),
    Exhibit("fig-3-5", SKETCHES, "thesis.concepts:spanning_tree", "plots.sketches:sketch_panels",
        """The minimum spanning tree behind N1, with the edges between classes in red. N1 is the share of rows
        that touch such an edge (ringed). The thesis's caption divides the number of those edges by the number
        of rows instead; counting rows is what gives the values published for DCoL.""",
        look={"height": 3.9, "keys": {"crossing": "Edge between classes", "ring": "Counted by N1"}}),
    Exhibit("fig-3-6", SKETCHES, "thesis.concepts:nonlinearity", "plots.sketches:sketch_panels",
        """The linear SVM behind L2 and L3, and the region where it errs on interpolated points. (a) L2 is the
        share of rows on the wrong side. (b) L3 is that share of twice as many points, each between two rows
        of one class. We take the overlap region to be the part of each class's convex hull that lies on the
        wrong side. The SVM has the thesis's C = 0.05.""",
        look={"height": 3.7, "size": 4,
              "keys": {"plane": "Linear SVM", "ring": "Misclassified", "hull": "Overlap region"}}),
    Exhibit("fig-3-7", SKETCHES, "thesis.concepts:adherence", "plots.sketches:sketch_panels",
        """The adherence subsets behind T1. (a) Each row's sphere grows in whole steps, and stops at least one
        step short of the other class. (b) A sphere that lies inside another of its class is dropped, and T1
        is the share left. Spheres that only touch from inside both stay. A row very near the other class has
        a sphere of radius 0.""",
        look={"height": 3.7, "size": 4, "keys": {"ghost": "Its sphere lies inside another"}}),
    Exhibit("table-3-1", SKETCHES, "thesis.costs:summary_table", "thesis.costs:summary_latex",
        """The 14 complexity measures: what each means, its range, and which end marks a hard problem."""),
    Exhibit("table-3-2", SKETCHES, "thesis.costs:cost_table", "thesis.costs:cost_latex",
        """The worst-case cost of each measure, beside its measured growth. The costs are those of datascape's
        algorithms, not the thesis's entries for DCoL. An exponent is the slope of the logarithm of CPU time
        against that of the number of instances or attributes, over four sizes of a problem with two normal
        classes. The time excludes reading and scaling the data. These are timings, so they differ from run to
        run."""),
    Exhibit("fig-4-1", POOL, "thesis.domains:differences", "plots.domains:rank_differences",
        """Difference in mean rank between pairs of learners as UCI problems are added, from the lowest value
        of each measure up. Grey marks differences too small for Nemenyi's test at that number of problems; it
        is a guide, since the many steps are not corrected for.""", given={"on": "UCI", "increasing": True}),
    Exhibit("fig-4-1-landscape", POOL, "thesis.domains:differences", "plots.domains:rank_differences",
        """The differences of Figure 4.1 on the landscape's S1. Sets of one seed are not independent, so the
        grey band only gives a scale.""", given={"on": "Landscape", "increasing": True}),
    Exhibit("fig-4-2", POOL, "thesis.domains:differences", "plots.domains:rank_differences",
        """Difference in mean rank between pairs of learners as UCI problems are added, from the highest value
        of each measure down. Grey is as in Figure 4.1.""", given={"on": "UCI", "increasing": False}),
    Exhibit("fig-4-2-landscape", POOL, "thesis.domains:differences", "plots.domains:rank_differences",
        """The differences of Figure 4.2 on the landscape's S1. Sets of one seed are not independent, so the
        grey band only gives a scale.""", given={"on": "Landscape", "increasing": False}),
    Exhibit("fig-4-3", POOL, "thesis.domains:best_learners", "plots.domains:best_learners",
        """The best of three learners on each UCI problem, on planes of two measures. The pairs are ours, and
        show each measure once.""", given={"on": "UCI"}),
    Exhibit("fig-4-3-landscape", POOL, "thesis.domains:best_learners", "plots.domains:best_learners",
        """The best of three learners on each set of the landscape's S1, on the planes of Figure 4.3.""",
        given={"on": "Landscape"}),
    Exhibit("fig-4-4", POOL, "thesis.domains:trees", "plots.domains:domain_trees",
        """C4.5's trees of where {competence[learners][1]} alone is best. A leaf shows
        (problems/errors), and a dashed one stands for a subtree deeper than four tests. Table 4.1 says how
        well such trees predict.""", given={"position": 1}),
    Exhibit("fig-4-5", POOL, "thesis.domains:trees", "plots.domains:domain_trees",
        """C4.5's trees of where {competence[learners][0]} alone is best. Leaves are as in Figure
        4.4.""", given={"position": 0}),
    Exhibit("fig-4-6", POOL, "thesis.domains:accuracies", "plots.accuracies:accuracy_by_problem",
        """Accuracy of the three learners on every UCI problem and on the landscape's S1. Problems are sorted
        by the learners' mean accuracy."""),
    LEARNING := Exhibit("table-4-1", POOL, "thesis.domains:learning", "thesis.domains:learning_latex",
        """How well C4.5 learns the domains of competence from the measures. A whole family or seed is held
        out at a time, and the baseline is the commonest answer among the rest."""),
    Exhibit("fig-5-3", SCORES, "thesis.extrinsic:shares", "plots.extrinsic:characteristic_histograms",
        """The extrinsic characteristics of the UCI collection: its size, dimension, balance, kinds of
        attribute and missing values. The choice of these six is ours; Table A.1 lists the values."""),
    Exhibit("fig-5-4", MEASURES, "thesis.repositories:measures", "plots.distributions:measure_distributions",
        """The 14 measures over the UCI collection. A dot is a data set; a box spans the quartiles and its
        whiskers the extremes. The axes of F1, F1v and T2 are logarithmic, and linear next to zero."""),
    Exhibit("fig-5-5", MEASURES, "thesis.repositories:correlations", "plots.distributions:correlation_matrix",
        """Correlation of the measures over the UCI collection: Pearson's below the diagonal, Spearman's
        above. Where the two differ, a few extreme data sets usually drive Pearson's. A dash marks a measure
        that does not vary."""),
    Exhibit("fig-5-6", PSP, "thesis.psp:beside_uci", "plots.distributions:collection_boxes",
        """The 14 measures over the UCI collection (yellow) and the PSP family (green). A box spans the
        quartiles, and its whiskers reach the extremes. F1, F1v and T2 are on logarithmic axes. Unless the
        original files were given, the PSP sets are rebuilt from structures, and have far fewer rows than
        those of the thesis."""),
    Exhibit("fig-5-7", PSP, "thesis.psp:by_window", "plots.windows:measures_by_window",
        """How each measure of the PSP sets changes as a wider window adds attributes. A window of w residues
        on each side gives 2w + 1 nominal attributes (AA), or 20 times as many scores (BLOSUM or PSSM). UF and
        UL are classes of uniform frequency and of uniform length. A missing point is an undefined value. T2
        is on a logarithmic axis. The F and L measures read an amino acid as its place in the alphabet, so
        they say little about the AA sets. N4 falls to 0 since an interpolated point copies each residue from
        one of two rows, and in a wide window no third row comes as near."""),
    Exhibit("fig-5-8", SKETCHES, "thesis.patterns:seeds", "plots.patterns:patterns",
        """The synthetic seeds, whose structure is known."""),
    Exhibit("fig-5-9", SKETCHES, "thesis.checkerboard:spread", "plots.checkerboard:accuracy_spread",
        """How far the learners' accuracies spread, against the length of the class boundary. A point is a
        board of the Checkerboard collection, and a line follows the boards of one size from 4 squares to 400.
        The spread is the sample standard deviation over the learners of Figure 5.10."""),
    Exhibit("fig-5-10", SKETCHES, "thesis.checkerboard:accuracies", "plots.checkerboard:board_accuracies",
        """Each learner's accuracy on the Checkerboard collection, as the board gets finer. Accuracy is
        estimated by the run's protocol, and the grey line is chance. With an even number of squares along a
        side, neither attribute says anything by itself; with an odd number each says a little, which can give
        C4.5 and PART a first cut."""),
    Exhibit("fig-5-11", SKETCHES, "thesis.checkerboard:trees", "plots.checkerboard:board_trees",
        """The trees that C4.5 builds on the boards of 16 squares, one for each size. No single cut of such a
        board gains anything but by chance, so C4.5 usually stops at one leaf, as Weka's does. It has its
        default settings here, and is tested on 10,000 fresh rows. A leaf shows its class and (training
        rows/errors); a dashed one stands for a subtree that does not fit the page."""),
    Exhibit("fig-5-12", SKETCHES, "thesis.checkerboard:clusters", "plots.checkerboard:mixture",
        """A Gaussian mixture fitted by EM to the largest board of 16 squares. (a) The clusters over the
        board, and (b) the classes in each. The thesis shows the output of Weka's EM. We use scikit-learn's,
        with diagonal covariances and the likeliest of five starts; it is told to find 16 clusters and does
        not see the classes. The rows are spread evenly, so nothing draws a cluster to a square."""),
    Exhibit("fig-5-13", SKETCHES, "thesis.checkerboard:tree_on_clusters", "plots.checkerboard:board_trees",
        """The tree that C4.5 builds on the board of Figure 5.12 when each row's cluster is a third attribute.
        It is tested on 10,000 fresh rows, whose clusters come from the same mixture. Leaves read as in Figure
        5.11, whose last tree has the same rows without their clusters."""),
    Exhibit("table-5-1", PSP, "thesis.psp:description", "thesis.psp:description_latex",
        """The size and class balance of the PSP sets. Sets that differ only in their window share a row."""),
    Exhibit("table-5-2", PSP, "thesis.psp:costs", "thesis.psp:costs_latex",
        """The time and memory that the 14 measures of a PSP set took in this run. The thesis gives those of
        DCoL. Time is CPU time on one thread while allocations are traced, without reading the set or loading
        the kernels. Memory is the peak of what Python, NumPy and the kernels allocate, plus the set; the
        interpreter and its libraries come on top. This table differs between runs."""),
    Exhibit("table-5-3", PSP, "thesis.psp:baselines", "thesis.psp:baselines_latex",
        """The accuracy of C4.5 and naive Bayes on the PSP sets, beside that of always answering the majority
        class. The thesis used BioHEL and GAssist, which datascape lacks. The window is 4, or else the nearest
        that the run has. The folds of a rebuilt set keep each chain together."""),
    Exhibit("table-5-4", SKETCHES, "thesis.checkerboard:description", "thesis.checkerboard:description_latex",
        """The extrinsic characteristics of the Checkerboard collection. Its design is ours: ten boards of 4
        to 400 squares, each with 400, 800 and 1,600 rows drawn evenly from the unit square."""),
    Exhibit("fig-6-1", SCORES, "thesis.extrinsic:real_and_artificial",
        "plots.extrinsic:real_and_artificial",
        """Real and artificial problems on two principal components of the measures, and the real ones on N1
        and N2. We take the standardised components of the whole landscape, and show at most 2,000 of its
        sets. A problem with an undefined measure is left out of (a)."""),
    Exhibit("fig-6-3", SCORES, "thesis.extrinsic:accuracy_by_size", "plots.extrinsic:accuracy_by_size",
        """The learners' accuracy on the UCI problems, against their numbers of (a) attributes and (b)
        instances. Both axes of size are logarithmic. The titles give Spearman's correlation between the size
        and the learners' mean accuracy; it is descriptive, since some problems are near copies of
        others."""),
    Exhibit("fig-6-5", SKETCHES, "thesis.concepts:encodings", "plots.sketches:sketch_panels",
        """The generator's two encodings: labelling perturbation changes the classes of a seed's rows, and
        instance selection keeps some of the rows. Each result comes from a search of 400 evaluations for N1 =
        0.3 on the seed in (a). Of the final sets within 0.01 of that value, it is the one that differs least
        from the seed.""",
        look={"height": 2.85, "size": 3.6, "keys": {"ring": "Class changed", "ghost": "Not selected"}}),
    Exhibit("fig-6-7", SKETCHES, "thesis.experiments:one_search", "plots.fronts:objective_space",
        """Experiment 1: the final populations of all directions, seen from each pair of objectives (in the
        thesis F2, N4 and T1, from Pima). ↓ is minimised and ↑ maximised.""", given={"experiment": 1}),
    Exhibit("fig-6-8", SKETCHES, "thesis.experiments:one_search", "plots.fronts:pareto_fronts",
        """Experiment 1, by direction. Each panel is the final population of one search, and the circled sets
        are its Pareto set. Colour gives the third objective, in steps that each hold about as many sets.""",
        given={"experiment": 1}),
    Exhibit("fig-6-9", SKETCHES, "thesis.experiments:one_search", "plots.fronts:pareto_fronts",
        """Experiment 2 on its first seed (in the thesis N1 and N2, from Pima). Each panel is the final
        population of one search, and the circled sets are its Pareto set.""", given={"experiment": 2}),
    Exhibit("fig-6-10", SKETCHES, "thesis.experiments:one_search", "plots.fronts:pareto_fronts",
        """Experiment 2 on its second seed (in the thesis N1 and N2, from Yin Yang). Each panel is the final
        population of one search, and the circled sets are its Pareto set.""",
        given={"experiment": 2, "position": 1}),
    Exhibit("fig-6-11", SKETCHES, "thesis.experiments:all_seeds", "plots.fronts:objective_space",
        """Experiment 2: the final populations of all directions, for each seed. ↓ is minimised and ↑
        maximised.""", given={"experiment": 2}),
    Exhibit("fig-6-12", SKETCHES, "thesis.patterns:boards", "plots.patterns:patterns",
        """Checkerboards of 4, 16, 49 and 100 clusters."""),
    Exhibit("fig-6-13", SKETCHES, "thesis.patterns:uniform_clusters", "plots.patterns:patterns",
        """A cluster process: mothers fall uniformly on the unit square, and scatter Gaussian daughters of
        their own class. The daughters are drawn."""),
    Exhibit("fig-6-14", SKETCHES, "thesis.patterns:poisson_clusters", "plots.patterns:patterns",
        """Three draws of the cluster process with a Poisson number of mothers, nine on average."""),
    Exhibit("table-6-2", SCORES, "thesis.extrinsic:customary_table", "thesis.extrinsic:customary_latex",
        """The classical experimental framework: the attributes and instances of the customary problems. The
        thesis's entries are not at hand. We read it as those of the thirty most used data sets of its Figure
        2.1 that the run holds, in the run's two-class versions. Where a name covers several files, as Heart
        does, the choice is ours."""),
    Exhibit("table-6-3", SKETCHES, "thesis.experiments:fronts", "thesis.experiments:fronts_latex",
        """For each search of the generator's experiments, the size of its Pareto set, and each objective's
        minimum, maximum and average crowding distance over that set."""),
    Exhibit("fig-7-1", MEASURES, "thesis.landscape:whole_and_s1", "plots.maps:landscape_map",
        """The generated sets on the first two principal components of their measures: (a) the whole landscape
        and (b) the training collection S1. Grey lines are the sampling grid."""),
    Exhibit("fig-7-2", MEASURES, "thesis.landscape:beside_uci", "plots.distributions:collection_boxes",
        """The measures over the UCI collection (yellow) and the landscape (green). A box spans the quartiles
        and its whiskers the extremes. The axes of F1, F1v and T2 are logarithmic, and linear next to
        zero."""),
    Exhibit("fig-7-3", SCORES, "thesis.accuracy:by_seed", "plots.maps:score_maps",
        """The test score of the first half of the learners on each scored set, with a row for each seed. Each
        mean is over the sets shown, S4's among them. Grey lines are the sampling grid. Figures 7.3 to 7.5
        share one colour scale."""),
    Exhibit("fig-7-4", SCORES, "thesis.accuracy:by_seed", "plots.maps:score_maps",
        """As Figure 7.3, for the rest of the learners.""", given={"second_half": True}),
    Exhibit("fig-7-5", SCORES, "thesis.accuracy:by_collection", "plots.maps:collection_maps",
        """One learner's score (C4.5's, if it was run) on (a) S1, by the run's protocol, and on the reserved
        test parts of (b) S2 and (c) S3. Grey lines are the sampling grid."""),
    Exhibit("fig-7-6", SCORES, "thesis.contest.tables:entrant_maps", "plots.maps:submission_maps",
        """Each entrant's accuracy on the reserved parts of S2, mapped over the landscape. The programs of the
        2010 contest are not at hand: the panels marked as stand-ins are our own classifiers, entered through
        the published files, and say nothing of how those teams did."""),
    Exhibit("fig-7-7", POOL, "thesis.favoured:likeness_tree", "plots.favoured:likeness_tree",
        """The pool of classifiers, clustered by how alike their results are over S1. The distance between two
        is the mean absolute difference of their accuracies, and clusters join by average linkage. The pool,
        the distance and the linkage are our choices."""),
    Exhibit("fig-7-8", POOL, "thesis.favoured:complexity", "plots.favoured:complexity_grid",
        """The fourteen complexity measures of the set that favours each classifier of the pool. A cell gives
        the value, and its shade the share of S1 that lies below it."""),
    Exhibit("fig-7-9", POOL, "thesis.favoured:scatters", "plots.favoured:set_scatters",
        """The set of S1 that favours each classifier of the pool, point by point. Axes run over the range of
        the set's seed. Pima, or a seed from a file, is shown by the two attributes that best tell its classes
        apart. A seed of more than 2,000 rows is thinned to that number.""",
        unpack="thesis.scatters:unpacked"),
    Exhibit("fig-7-10", POOL, "thesis.favoured:places", "plots.favoured:favoured_map",
        """Where the favoured sets lie in the complexity space, among the rest of S1. Each is named after the
        classifier that it favours. Grey lines are the sampling grid."""),
    Exhibit("fig-7-11", MEASURES, "thesis.landscape:by_seed", "plots.maps:seed_coverage",
        """The sets that each seed gave (dark), over the whole landscape (grey), with the number of grid cells
        that they reach."""),
    Exhibit("table-7-1", MEASURES, "thesis.landscape:projection_table", "thesis.landscape:projection_latex",
        """Singular value decomposition of F1v to T2 over the landscape: the values that the thesis published,
        this run's by the thesis's unstandardised method, and this run's after standardising."""),
    Exhibit("table-7-2", SCORES, "thesis.contest.tables:standings", "thesis.contest.tables:standings_latex",
        """The contest's entrants and their mean accuracy on the reserved parts of S2 to S4, above the run's
        own learners. The stand-ins are ours, not the programs of the 2010 contest. A collection that was not
        answered in full has no mean."""),
    Exhibit("table-7-3", POOL, "thesis.favoured:leads", "thesis.favoured:leads_latex",
        """For each classifier of the pool, the set of S1 on which it leads the best other by most. The widest
        of many leads is partly luck, so we check each on fresh folds. A classifier that leads nowhere is
        given the set on which it is least behind."""),
    Exhibit("table-a-1", SCORES, "thesis.extrinsic:counted", "thesis.extrinsic:counted_latex",
        """The extrinsic characteristics of each problem in the UCI collection. We count an attribute as an
        integer one if all its known values are whole. The DCoL manual has fewer such attributes for many
        problems, which it counts as real."""),
    Exhibit("table-a-2", MEASURES, "thesis.repositories:measures", "thesis.repositories:measures_latex",
        """The 14 measures of each problem in the UCI collection."""),
    Exhibit("table-a-2-published", SCORES, "thesis.extrinsic:published_table",
        "thesis.extrinsic:published_latex",
        """Our measures beside those published in the DCoL manual (Orriols-Puig, Macià and Ho, 2010), with the
        differences marked. Only values for the same rows under the same settings are compared. The L measures
        are left out unless C = 0.05, and problems with missing values unless these are filled by class.
        Two values agree within 0.0015 or 0.2%, and the
        random L3 and N4 also within three standard errors of their difference. docs/reference/measures.md
        gives the causes of the differences."""),
    Exhibit("table-a-3", PSP, "thesis.psp:measures", "thesis.psp:measures_latex",
        """The 14 measures of every PSP set. A name gives the input, the window and the classes: AA-w4-2UF has
        amino acids, four residues on each side, and two classes of uniform frequency."""),
    Exhibit("table-a-4", SKETCHES, "thesis.checkerboard:measures", "thesis.checkerboard:measures_latex",
        """The 14 measures of each board in the Checkerboard collection."""),
    Exhibit("cd-uci", SCORES, "thesis.statistics:diagram", "plots.critical_difference:critical_difference",
        """Mean ranks by {statistics[metric]} over the UCI collection. A bar joins learners that Nemenyi's
        test does not tell apart. If the collection holds near copies, a second panel counts each family of
        them once.""", given={"on": "uci"}, test="nemenyi", name="Ranks on UCI"),
    Exhibit("cd-uci-control", SCORES, "thesis.statistics:diagram",
        "plots.critical_difference:critical_difference",
        """Mean ranks by {statistics[metric]} over the UCI collection. The bar joins the learners that the
        Bonferroni-Dunn test does not tell apart from the control, in bold.""",
        given={"on": "uci", "control": True}, test="bonferroni_dunn",
        name="Ranks on UCI, against the control"),
    Exhibit("cd-landscape", SCORES, "thesis.statistics:diagram",
        "plots.critical_difference:critical_difference",
        """Mean ranks by {statistics[metric]} over each seed's scored sets, S4 left out. A bar joins learners
        that Nemenyi's test does not tell apart. A panel's verdict holds for sets cut from that seed, and says
        nothing of other problems.""", given={"on": "landscape"}, test="nemenyi",
        name="Ranks within each seed"),
    Exhibit("cd-landscape-control", SCORES, "thesis.statistics:diagram",
        "plots.critical_difference:critical_difference",
        """Mean ranks by {statistics[metric]} over each seed's scored sets, S4 left out. The bar joins the
        learners that the Bonferroni-Dunn test does not tell apart from the control, in bold.""",
        given={"on": "landscape", "control": True}, test="bonferroni_dunn",
        name="Ranks within each seed, against the control"),
    CLAIMS := Exhibit("table-claims", sources("claims", _JUDGED, winners=WINNERS.csv, learning=LEARNING.csv),
        "thesis.claims:claims_table", "thesis.claims:claims_latex",
        """The thesis's claims, each with its figure, ours, and a verdict by a stated rule. Any rows marked
        Textbook repeat the test on a smaller landscape, evolved without our guided operators. Rows marked Low
        N3 repeat it without the sets whose N3 is above 0.5, and without the learners that those favour.""",
        name="The claims"),
)
# fmt: on
EXHIBITS = {exhibit.id: exhibit for exhibit in _ENTRIES}


def exhibits_of(config: Mapping[str, Any]) -> list[Exhibit]:
    """Those that a run with this config makes."""
    tested = [exhibit for exhibit in _ENTRIES if exhibit.test in (None, *config["statistics"]["tests"])]
    return [exhibit for exhibit in tested if exhibit.sources is not PSP or config["psp"]["enabled"]]
