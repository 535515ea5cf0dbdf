"""The Plasticity page's edits, simulations and charts."""
