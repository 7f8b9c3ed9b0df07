"""Meshes and colours, made from code."""
