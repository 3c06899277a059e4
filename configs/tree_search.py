"""Monte Carlo tree search over information sets, for any game: manpan compare configs/tree_search.py:search greedy"""

import math

import manpan


class Node:
    def __init__(self):
        self.children, self.visits, self.offers, self.points = {}, 0, 0, 0.0

    def promise(self, curiosity):
        return self.points / self.visits + curiosity * math.sqrt(math.log(self.offers) / self.visits)


def search(view, rng, worlds=200, curiosity=3.0, policy="heuristic"):
    if len(view.moves) == 1:
        return view.moves[0]
    root = Node()
    for _ in range(worlds):
        # Deal the hidden cards afresh, so that the search knows only what the seat knows.
        match = manpan.Match.from_view(view, seed=rng.getrandbits(48))
        node, path = root, []
        while not match.rounds and (node is root or node.visits):
            options = {move: node.children.setdefault((match.seat, move), Node()) for move in match.view.moves}
            for child in options.values():
                child.offers += 1
            untried = [move for move, child in options.items() if not child.visits]
            move = rng.choice(untried) if untried else max(options, key=lambda move: options[move].promise(curiosity))
            node = options[move]
            path.append((match.seat, node))
            match.play(move)
        while not match.rounds:
            match.play(match.suggest(policy))
        for seat, node in path:
            node.visits += 1
            points = (match.rounds[0]["balances"][seat] - view.balances[seat]) / view.rules["point_value"]
            node.points += math.copysign(math.sqrt(abs(points)), points)  # Or one huge win would decide.
    return max(view.moves, key=lambda move: root.children[view.seat, move].visits)
