"""Build first: python setup.py build_ext --inplace"""

from search import longest_chain

from puyodice import puyo

start = puyo.Board.parse(".YG...\nRRYG..\nRYYGG.", rules=puyo.TSU)
print(longest_chain(start, ["YY", "BR", "RY", "YY"]))
