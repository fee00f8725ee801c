"""The mathematics under the rules: algebra, signs, sums and limits."""
