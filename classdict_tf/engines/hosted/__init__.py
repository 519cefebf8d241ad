"""Engines that are reached over HTTP: one module for each API."""
