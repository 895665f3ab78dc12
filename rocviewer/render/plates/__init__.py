"""Figures for print. The paper grows to hold their text, and their labels keep clear of each other."""
