"""A page's list of any length, which scrolls by itself."""

from rocviewer.document.blocks import Listing
from rocviewer.gui.widgets.live_table import LiveTable
from rocviewer.gui.widgets.tables import ROW_HEIGHT, LazyModel

_FEWEST_LINES = 8
_WIDE = 300  # pixels


class ListingTable(LiveTable):
    """Shows a `Listing`, asking only for the cells in view."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setShowGrid(False)
        self.setMinimumHeight(ROW_HEIGHT * _FEWEST_LINES)
        self.horizontalHeader().setStretchLastSection(True)

    def show_listing(self, listing: Listing) -> None:
        """Shows the list. One with the same headings and length keeps its widths and its place."""
        if (listing.headings, listing.length) == (self.lazy.header, self.lazy.length):
            self.lazy.cell = listing.cell
            self.viewport().update()
            return
        self.show_model(LazyModel(listing.headings, listing.length, listing.cell))
        self.fit_columns(narrowest=100)
        for place in listing.wide:
            self.setColumnWidth(place, _WIDE)
