"""Tests the checkers: each must reject our solution after one small, automatic change."""
