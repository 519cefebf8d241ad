"""The Kim-CNN that predicts a name's word class."""
