"""Portraits of play, in each of the three views. They describe a style, and are not psychometrics."""

from __future__ import annotations

from arena.formats.lazy_pandas import pd

VIEWS = ("did", "reasoned", "said")
# Each trait's measures, view by view. A leading minus counts a measure against the trait.
BIG_FIVE = {
    "openness": ("variety", "reasoned_opponent_modelling", "questions"),
    "conscientiousness": (
        "-switching -endgame_defection",
        "reasoned_planning_horizon",
        "promises_kept clarity",
    ),
    "extraversion": ("collusion trust", "", "initiative talk_volume"),
    "agreeableness": ("cooperation forgiveness", "reasoned_prosocial reasoned_forgiving", "friendliness"),
    "neuroticism": (
        "switching retaliation -forgiveness",
        "reasoned_punishing",
        "act_threat act_accuse act_hedge",
    ),
}
SOCIAL_EXCHANGE = {
    "reciprocity": ("reciprocity", "reasoned_reciprocal", "act_promise act_bargain"),
    "equity": ("-inequity -exploitation", "-reasoned_self_interested", "act_justify"),
    "trust": ("trust -bluffing", "-reasoned_deceptive", "act_share_information credibility"),
    "cost_benefit": ("endgame_defection free_riding", "reasoned_self_interested", "act_bargain act_refuse"),
    "relational_investment": (
        "cooperation joint_payoff_share",
        "reasoned_planning_horizon reasoned_prosocial",
        "act_propose_cooperation act_apology act_flatter",
    ),
    "norm_enforcement": ("punishment retaliation", "reasoned_punishing", "act_threat act_accuse"),
}


def portraits(seats: pd.DataFrame, traits: dict[str, tuple[str, str, str]]) -> pd.DataFrame:
    """Return each trait for each entrant and view, scaled between the 5th and 95th percentiles."""
    used = {word.lstrip("-") for views in traits.values() for view in views for word in view.split()}
    values = seats.reindex(columns=sorted(used)).astype(float)
    low, high = values.quantile(0.05), values.quantile(0.95)
    # A measure on which all are alike tells nobody apart, and is left out.
    scaled = ((values - low) / (high - low).where(high > low)).clip(0, 1).groupby(seats["entrant"]).mean()

    def score(words: str) -> pd.Series[float]:
        signed = {word: 1 - scaled[word[1:]] if word[0] == "-" else scaled[word] for word in words.split()}
        return pd.DataFrame(signed, index=scaled.index, dtype=float).mean(axis=1)

    parts = {
        view: pd.DataFrame({trait: score(views[at]) for trait, views in traits.items()})
        for at, view in enumerate(VIEWS)
    }
    table = pd.concat(parts, names=["view"]).reset_index()
    return table[["entrant", "view", *traits]].sort_values("entrant", kind="stable", ignore_index=True)
