"""The parts of the program that decide who knows what.

knowledge   which cards each seat knows, and which it cannot tell apart
masks       who is in the dark about each thing that the rules work out or keep
hearing     who hears of a choice or a roll
wondering   for whom a position holds more secrets than which card lies where
diary       what each seat has been shown since it last had nothing to wonder about
proven      what play has proved of hidden places, which a deal must fit
deals       dealing a seat's unknown cards afresh
replay      playing the diary again, until the game looks the same to that seat
guess       a position that a seat cannot tell from this one, by those two means
"""
