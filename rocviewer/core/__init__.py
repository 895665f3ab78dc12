"""ROC statistics: numbers in, frozen results out. Imports neither Qt nor pandas.

>>> curve = roc_curve([0, 0, 1, 1], [0.1, 0.6, 0.4, 0.8])
>>> curve.auc.value
0.75
>>> curve.at(0.5, ">").tp
1
"""

from rocviewer.core.auc import Auc
from rocviewer.core.confusion import Confusion
from rocviewer.core.curve import RocCurve, roc_curve
from rocviewer.core.intervals import Estimate
from rocviewer.core.metrics import measure

__all__ = ["Auc", "Confusion", "Estimate", "RocCurve", "measure", "roc_curve"]
