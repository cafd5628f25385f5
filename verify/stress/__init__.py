"""Find the smallest input that breaks a solution: search, confirm, shrink."""
