"""The baselines, each written as a competent user of its library would."""
