"""What a saved project and a copy to share leave out. It loads pandas, so the window imports it late."""
