"""The air and vacuum brake. Pressures are in bar over the atmosphere, air in litres of free air."""
