"""Do Tables 2 to 8 agree with each other? Nothing is trained here."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, combinations_with_replacement
from math import sqrt
from statistics import mean, median, stdev, variance

from verify.experiments import printed
from verify.experiments.records import Claim, Outcome, listed, mark, not_checkable

DNVS_WIDTHS = (32, 64, 128)
POOLED_ROUNDING = 5e-4


def arithmetic(quick: bool) -> Outcome:
    claims = [*_medians(), *_parameters(), *_times(), *_energy()]
    guessed = [
        "Standard deviations divide by the count less one, as Table 8's do.",
        f"A DNVS of width w in {DNVS_WIDTHS} has 2w² + 12w parameters.",
    ]
    return Outcome(claims, guessed)


def pooled_deviation(means: Sequence[float], deviations: Sequence[float], size: int) -> float:
    """The sample standard deviation of the union of equal groups."""
    within = (size - 1) * sum(deviation**2 for deviation in deviations)
    between = size * (len(means) - 1) * variance(means)
    return sqrt((within + between) / (size * len(means) - 1))


def _equal(id: str, where: str, claim: str, paper: Sequence[float], ours: Sequence[float]) -> Claim:
    agree = all(abs(a - b) <= 0.5 for a, b in zip(paper, ours, strict=True))
    texts = listed(paper, "g"), listed(ours, ".6g")
    return Claim(id, where, claim, mark(agree), *texts, "Equal after rounding to whole numbers.")


def _medians() -> Iterator[Claim]:
    for name, rows, medians in [
        ("paths", printed.PATHS, printed.MEDIAN_PATHS),
        ("epochs", printed.EPOCHS, printed.MEDIAN_EPOCHS),
    ]:
        claim = f"The median {name} are the medians of the listed seeds."
        yield _equal(f"median-{name}", "Table 3", claim, medians, [median(row) for row in rows])


def _parameters() -> Iterator[Claim]:
    means, deviations = printed.PARAMETERS["VBKL"]
    per_path = round(sum(means) / sum(mean(row) for row in printed.PATHS))
    vbkl = [[per_path * paths for paths in row] for row in printed.PATHS]
    for name, statistic, paper in [("means", mean, means), ("deviations", stdev, deviations)]:
        claim = f"VBKL's {name} are those of the path counts, at {per_path} parameters a path."
        ours = [statistic(row) for row in vbkl]
        yield _equal(f"vbkl-parameter-{name}", "Tables 3, 8", claim, paper, ours)

    cells = list(zip(*printed.PARAMETERS["DNVS"], strict=True))
    choices = list(
        combinations_with_replacement([2 * w * w + 12 * w for w in DNVS_WIDTHS], printed.SEEDS)
    )
    dnvs = [
        min(choices, key=lambda five: abs(mean(five) - centre) + abs(stdev(five) - spread))
        for centre, spread in cells
    ]
    claim = "Each DNVS mean and deviation comes from five networks of the guessed sizes."
    ours = [statistic(five) for five in dnvs for statistic in (mean, stdev)]
    yield _equal("dnvs-parameters", "Table 8", claim, list(chain(*cells)), ours)

    runs = [chain(*vbkl), chain(*dnvs), printed.PARAMETERS["KRR"][0], printed.PARAMETERS["RBF"][0]]
    claim = "The parameter counts of VBKL, DNVS, KRR and RBF are the medians over all runs."
    medians = list(printed.MEDIAN_PARAMETERS.values())
    yield _equal("median-parameters", "Tables 5, 8", claim, medians, [median(r) for r in runs])


def _times() -> Iterator[Claim]:
    training = ("training", 6, printed.TRAINING_SECONDS, printed.POOLED_TRAINING_SECONDS)
    inference = ("inference", 7, printed.INFERENCE_SECONDS, printed.POOLED_INFERENCE_MILLISECONDS)
    # Each with the factor to Table 5's unit, and the most that rounding moved a printed second.
    for (name, number, by_size, pooled), unit, rounding in [
        (training, 1, 5e-4),
        (inference, 1000, 5e-5),
    ]:
        where = f"Tables 5, {number}"
        paper = list(pooled.values())
        # The deviation is a norm of the means and deviations, so rounding moves it this little.
        allowed = unit * 1.4 * rounding + POOLED_ROUNDING
        ours = [unit * mean(means) for means, _ in by_size.values()]
        yield Claim(
            f"{name}-means",
            where,
            f"The overall mean {name} times of the four methods are the means over the sizes.",
            mark(all(abs(a - b) <= allowed for (a, _), b in zip(paper, ours, strict=True))),
            paper=listed((centre for centre, _ in paper), ".3f"),
            ours=listed(ours, ".3f"),
            criterion=f"Equal within {allowed:.2g}, which covers the rounding of the entries.",
        )
        for method, (_, spread) in pooled.items():
            implied = unit * pooled_deviation(*by_size[method], printed.SEEDS)
            yield Claim(
                f"{name}-deviation-{method.lower()}",
                where,
                f"The overall deviation of {method}'s {name} time is that of its 30 runs.",
                mark(abs(implied - spread) <= allowed),
                paper=f"{spread:.3f}",
                ours=f"{implied:.3f}",
                criterion=f"Equal within {allowed:.2g}, which covers the rounding of the entries.",
            )

    seconds = {method: means for method, (means, _) in printed.INFERENCE_SECONDS.items()}
    ratios = [v / d for v, d in zip(seconds["VBKL"], seconds["DNVS"], strict=True)]
    yield Claim(
        "inference-order",
        "Appendix A.4, Table 7",
        "The table shows DNVS predicting faster than VBKL at every size.",
        mark(min(ratios) > 1),
        paper="VBKL / DNVS above 1",
        ours=listed(ratios),
        criterion="Every ratio of printed means exceeds 1.",
    )
    yield not_checkable(
        "times",
        "Tables 5 to 7",
        "The methods take the stated times to train and to predict.",
        paper="VBKL trains in 2.797 s on average",
        why="Times depend on code and hardware that the paper does not give.",
    )


def _energy() -> Iterator[Claim]:
    ranks = [
        1 + sum(errors[index][0] < own for errors in printed.ENERGY_ERRORS.values())
        for index, (own, _) in enumerate(printed.ENERGY_ERRORS["VBKL"])
    ]
    claim = "The table ranks VBKL last of four at n = 250 and 500, as the text says."
    yield _equal("energy-ranks", "Appendix A.2.2, Table 4", claim, (4, 4), ranks[1:])
    yield not_checkable(
        "table-2",
        "Tables 2, 4",
        "The wins and parameter ratios agree with the other tables.",
        paper=f"wins {listed(printed.WINS)} of 5, ratios {listed(printed.PARAMETER_RATIOS)}",
        why="No errors by seed are printed, and Table 8's counts belong to the other benchmark.",
    )
