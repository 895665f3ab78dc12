"""ROC Viewer. The public Python interface is `rocviewer.core`."""

__version__ = "0.2.0"
APP_NAME = "ROC Viewer"
