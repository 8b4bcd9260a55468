"""Things that can be drawn in a minute."""

_WORDS = """
anchor apple balloon banana bed bell bicycle bird boat book bottle bridge broom bucket
butterfly cactus cake camera candle carrot castle cat chair cheese clock cloud comb
crab crown cup dog door dragon drum duck egg elephant envelope eye feather fence fish
flag flower fork frog ghost giraffe glasses guitar hammer hat heart house island key
kite ladder lamp leaf lighthouse moon mountain mushroom octopus pencil piano pizza
rabbit rainbow robot rocket scissors shark shoe snail snake snowman sock spider spoon
star sun sword tent tooth train tree turtle umbrella volcano whale wheel windmill
"""
WORDS = tuple(_WORDS.split())
