"""What a team's readings have in common, and where they part. Sensitive scenes play no part."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations

from classifier.games.questionnaire import Category, Facet, Questionnaire, Scene

Labels = Mapping[str, Mapping[str, str]]
"""One player's categories, by scene and facet."""

# Two people who stated only a facet or two in common are no match, however well they agree.
_FEWEST_IN_COMMON = 3


@dataclass(frozen=True)
class Division:
    """How the team fell on one facet."""

    scene: Scene
    facet: Facet
    counts: list[tuple[Category, int]]
    """The commonest first. Those who did not say are left out."""

    @property
    def stated(self) -> int:
        return sum(count for _, count in self.counts)

    @property
    def agreement(self) -> float:
        return self.counts[0][1] / self.stated


@dataclass(frozen=True)
class Pair:
    players: tuple[str, str]
    alike: list[Category]
    compared: int
    """How many facets both of them spoke to."""

    @property
    def likeness(self) -> float:
        return len(self.alike) / self.compared


@dataclass(frozen=True)
class Team:
    divisions: list[Division]
    """For the scenes that the questionnaire picks out for rounds."""
    closest: Pair | None
    """None if no two have anything in common."""
    furthest: Pair | None
    """None if every pair is as alike as the closest."""
    talking_points: list[Division]


def team_of(
    questionnaire: Questionnaire, players: Mapping[str, Labels], secret: str | None = None
) -> Team:
    """`secret` is a scene of which nothing may be said beside a name."""
    facets = [
        (scene, facet)
        for scene in questionnaire.scenes.values()
        if not scene.sensitive
        for facet in scene.facets.values()
    ]
    chosen = {
        player: [
            facet.categories.get(labels.get(s.id, {}).get(facet.id, "")) for s, facet in facets
        ]
        for player, labels in players.items()
    }
    divisions = []
    for position, (scene, facet) in enumerate(facets):
        counts = Counter(c.id for choices in chosen.values() if (c := choices[position]))
        ranked = sorted(facet.categories.values(), key=lambda c: -counts[c.id])
        if counts:
            divisions.append(
                Division(scene, facet, [(c, counts[c.id]) for c in ranked if counts[c.id]])
            )
    shown = [division for division in divisions if division.scene.in_rounds]
    comparable = {
        player: [c for c, (scene, _) in zip(choices, facets, strict=True) if scene.id != secret]
        for player, choices in chosen.items()
    }
    return Team(shown, *_closest_and_furthest(comparable), _talking_points(divisions))


def commonest(questionnaire: Questionnaire, players: Iterable[Labels]) -> Labels:
    """The walk that the team took between them. A sensitive scene is answered, and says nothing."""
    counts: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for labels in players:
        for scene, facet, category in questionnaire.categories():
            if not scene.sensitive and labels.get(scene.id, {}).get(facet.id) == category.id:
                counts[scene.id][facet.id][category.id] += 1
    return {
        scene: {facet: count.most_common(1)[0][0] for facet, count in counts[scene].items()}
        for scene in questionnaire.scenes
    }


def _closest_and_furthest(
    chosen: Mapping[str, list[Category | None]],
) -> tuple[Pair | None, Pair | None]:
    """A tie goes to the pair with more to compare, and then to whoever joined first."""
    pairs = []
    for one, other in combinations(chosen, 2):
        both = [(a, b) for a, b in zip(chosen[one], chosen[other], strict=True) if a and b]
        if both:
            pairs.append(Pair((one, other), [a for a, b in both if a is b], len(both)))
    pairs = [pair for pair in pairs if pair.compared >= _FEWEST_IN_COMMON] or pairs
    if not pairs:
        return None, None
    closest = max(pairs, key=lambda pair: (pair.likeness, pair.compared))
    if not closest.alike:
        return None, None
    furthest = min(pairs, key=lambda pair: (pair.likeness, -pair.compared))
    return closest, furthest if furthest.likeness < closest.likeness else None


def _talking_points(divisions: list[Division]) -> list[Division]:
    """Where they differ most, where they agree most, and where they differ next: a scene each."""
    candidates = [division for division in divisions if division.facet.talk]
    candidates = [division for division in candidates if division.stated > 1] or candidates
    most_divided = sorted(candidates, key=lambda d: (d.agreement, -d.stated))
    most_united = sorted(candidates, key=lambda d: (-d.agreement, -d.stated))
    points: list[Division] = []
    for ranking in (most_divided, most_united, most_divided):
        used = {point.scene.id for point in points}
        points += [division for division in ranking if division.scene.id not in used][:1]
    return points
