"""CCE: the share of an episode's actions that contributed to its success.

`ledger`, `counterfactual` and `judged` each build the causal graph of `graph`, and `figures`
computes the numbers from it. `annotation.methods` lists the methods.
"""
