"""The pattern forecast: where an online reading is heading, from its own recent weeks alone.

A small network learnt beforehand, on simulated readings, how far to trust the daily shape, the weekly one, the trend
and the newest value, given how each has lately fared. It learns nothing from the plant's training period, so it suits a
new regime as soon as that has lasted some days.
"""
