"""How far a plant's future periods may range, judged from the few that are on record.

These are tolerance limits: they allow for the record having been a lucky one. A bound that is merely right on average
over all plants is too low for about half of them, and a search for the cheapest setting goes right up to it.
"""

import numpy as np

ASSURANCE = 0.9  # the share of records for which a bound is as safe as it claims
_FEWEST_INDEPENDENT = 3.0


def independent_count(series: np.ndarray) -> float:
    """How many independent values a series is worth, by its autocorrelations up to the first that is not positive.

    They are measured about the record's own mean, which hides part of them; that part is put back. The response
    model's own count looks only one step back, and so misses long upsets under lab noise.
    """
    centred, count = series - series.mean(), len(series)
    products = np.fft.irfft(np.abs(np.fft.rfft(centred, 2 * count)) ** 2)[:count]
    likeness = products[1:] / (products[0] + 1e-300)
    lasting = likeness[np.logical_and.accumulate(likeness > 0)]
    return max((count - 2 * len(lasting)) / (1 + 2 * float(lasting.sum())), _FEWEST_INDEPENDENT)


def tolerance_limits(figures: np.ndarray, share: float, independent: float) -> tuple[np.ndarray, np.ndarray]:
    """For each column of [periods, settings], what `share` of future periods stay above, and what they stay below.

    By rank where there are enough `independent` periods. Otherwise the normal tolerance factor is applied to cube
    roots, which suits skewed concentrations (Wilson and Hilferty), unless the past periods themselves reach further.
    """
    from scipy.special import betaincinv, nctdtrit, ndtri

    count, beyond = len(figures), independent * (1 - share)
    if share**independent <= 1 - ASSURANCE:
        level = 1 - betaincinv(beyond, independent - beyond + 1, 1 - ASSURANCE)
        low, high = np.quantile(figures, [1 - level, level], axis=0, method="weibull")
        return low, high
    power = 3 if figures.min() >= 0 else 1
    roots = figures ** (1 / power)
    freedom = min(count - 1, 2 * independent)  # a variance is learnt about twice as fast as a mean
    factor = nctdtrit(freedom, ndtri(share) * np.sqrt(independent), ASSURANCE) / np.sqrt(independent)
    reach = factor * roots.std(axis=0) / np.sqrt(1 - 1 / independent)
    past_low, past_high = np.quantile(figures, [1 - share, share], axis=0, method="weibull")
    centre = roots.mean(axis=0)
    return np.minimum((centre - reach) ** power, past_low), np.maximum((centre + reach) ** power, past_high)
