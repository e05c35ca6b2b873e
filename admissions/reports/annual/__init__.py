"""The year's report, which needs no run: each department's `figures`, the `people` behind them, and each `unit` over the years."""
