"""Which facets to ask the player about: those where a tap is likeliest to change the result."""

from collections.abc import Mapping

from classifier.readings import Basis, Reading

MOST_IN_A_SCENE = 2
MOST_IN_A_WALK = 8
MOST_OF_A_WHOLE = 4
_WORTH_A_TAP = 0.15


def ask_in_walk(readings: Mapping[str, Reading], asked_so_far: int, scenes_left: int) -> list[str]:
    """The facets of the scene just answered to ask about, best first."""
    return _worth_asking(readings)[: max(MOST_IN_A_WALK - asked_so_far, 0)]


def ask_of_whole(readings_by_scene: Mapping[str, Mapping[str, Reading]]) -> list[tuple[str, str]]:
    """The scenes and facets of a result that was sent whole to ask about, best first."""
    places = [
        (scene, facet)
        for scene, readings in readings_by_scene.items()
        for facet in _worth_asking(readings)
    ]
    places.sort(key=lambda place: readings_by_scene[place[0]][place[1]].confidence)
    return places[:MOST_OF_A_WHOLE]


def _worth_asking(readings: Mapping[str, Reading]) -> list[str]:
    facets = [
        facet
        for facet, reading in readings.items()
        if reading.basis is Basis.WORDS and 1 - reading.confidence >= _WORTH_A_TAP
    ]
    return sorted(facets, key=lambda facet: readings[facet].confidence)[:MOST_IN_A_SCENE]
