"""What the command line needs beside the public names. It may change in any release."""

from puyodice.fuzz._compare import RAISED as RAISED
from puyodice.fuzz._plans import Plan as Plan
from puyodice.fuzz._plans import Survey as Survey
from puyodice.fuzz._plans import in_words as in_words
from puyodice.fuzz._replay import FileName as FileName
from puyodice.fuzz._results import case_text as case_text
from puyodice.fuzz._run import Sharing as Sharing
from puyodice.fuzz._run import census_of as census_of
from puyodice.fuzz._run import survey_plan as survey_plan
from puyodice.fuzz._run import target_for as target_for
from puyodice.fuzz._targets.target import Labels as Labels
from puyodice.fuzz._user import TIME_LIMIT as TIME_LIMIT
from puyodice.fuzz._user import user_of as user_of
from puyodice.fuzz._vectors import vectors as vectors
from puyodice.fuzz._worker import own_processes as own_processes
