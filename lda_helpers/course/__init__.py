"""The data sets, the exercises and their keys, each student's rows, and the student's copies."""

from .magic import register

register()
