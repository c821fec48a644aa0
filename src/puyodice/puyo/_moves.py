"""Released pickles look for `Children` here."""

from puyodice.puyo._batch.expand import Children as Children
