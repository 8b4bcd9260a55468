"""Short enough for a phone, and most have more than one meaning."""

_WORDS = """
anchor arm bank bark bat beam bell belt board bolt boot bow box branch bridge brush
button cabin cap cast cell chain charge chest chip club coach coat comet court crane
crown current dart deck desert dock draft drill drum fan fence field file film flag
fork frame glass grain harbour hook horn iron jam kite knot ladder lantern leaf lemon
letter light lock log mask match mine mint mole moon mouse nail needle net note nut
organ palm paper park patch pen pilot pipe pitch plant plate pool port pump rail ring
river rock root scale school seal shell sink spring square staff stamp star storm
table tank tent tide tie tower track train trunk valley watch wave web well whale wing
"""
WORDS = tuple(_WORDS.split())
