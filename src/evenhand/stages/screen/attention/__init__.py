"""The detector of "Bias Before Generation", which reads a model's attention, and its calibration."""
