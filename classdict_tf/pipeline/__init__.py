"""The stages of a run, and the operations that join several parts."""
