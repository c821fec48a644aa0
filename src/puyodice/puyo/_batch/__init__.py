"""Functions on many boards at once. Released pickles look for `Outcomes` here."""

from puyodice.puyo._batch.results import Outcomes as Outcomes
