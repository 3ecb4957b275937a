"""A few everyday words to search. Some hold all five vowels, and some are words backwards too."""

_TEXT = """
    acorn amber anchor apple arrow autumn badger banana basket beach bicycle bishop blanket board
    bridge butter cactus camera candle canyon carpet castle cheese cherry chess circle cloud coffee
    comet copper cotton cricket crown dancer desert dialogue diamond doctor dolphin dragon drawer
    dream eagle earth education engine equation euphoria falcon feather finger flower forest friend
    garden ginger glove grape guitar hammer harbour hazel helmet honey horse hunter island ivory
    jacket jelly jigsaw jungle kayak kettle kitten knight ladder lantern lemon letter level lizard
    loop magnet mango maple marble meadow mirror monkey mouse museum needle night noodle number
    ocean olive onion orange orbit otter oyster panda paper parrot pear pencil pepper piano pirate
    planet plum pocket puzzle quartz queen quiet rabbit radar raven ribbon river rocket saddle
    salmon secret sequoia shadow silver spider spring square star stone stressed summer sunset
    table temple thunder tiger tomato tower tulip turtle uncle valley velvet violin walnut whale
    willow window winter wizard yellow yogurt zebra zipper
"""
WORDS = tuple(_TEXT.split())
