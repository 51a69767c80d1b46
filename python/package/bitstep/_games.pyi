from ._native import Game

hockey: Game
saucers: Game
tanks: Game
pursuit: Game
doubles: Game
