"""Telling a lever that raises the outcome from a control loop that only makes it look so."""
