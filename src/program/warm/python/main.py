"""Starts the warm server, whose own modules are compiled ahead of time, as this file cannot be."""

import sys

import stress_server

stress_server.serve(*sys.argv[1:4])
