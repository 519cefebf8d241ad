"""Labels without an annotator: equation 1 of Takai et al., and its TFDS dataset."""
