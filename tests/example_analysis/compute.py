import numpy as np


def percentiles(results, result, share):
    def compute(_progress):
        usable = results.usable(result)
        truth = results.dataset.truth
        classes = (result.scores.values[usable & side] for side in (truth.positive, truth.negative))
        return [float(np.quantile(values, share, method="inverted_cdf")) for values in classes]

    return results.job("percentiles", (result.test.score, share), compute)
