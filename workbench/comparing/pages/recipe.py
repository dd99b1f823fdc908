"""How a count or a comparison was made: in a line for its answer, and in full for whoever would make it again."""

from collections.abc import Collection, Sequence

from workbench.comparing.findings.setup import Setup
from workbench.decisions.wording import depths_text
from workbench.kernel.constants import MAX_DEPTH
from workbench.reports.page import Block, Facts, Listing, plural
from workbench.reports.recipes import About, description, search_facts, search_listing, search_name


def _first_searcher(setup: Setup | None) -> About:
    return next(iter(setup.searchers.values())) if setup else {}


def size_text(setup: Setup | None, depths: Sequence[int]) -> str:
    """Name the depths; or the number of nodes, if that ended each search."""
    budget = _first_searcher(setup).get("search", {}).get("max_nodes")
    return f"{budget:,} nodes" if budget and list(depths) == [MAX_DEPTH] else depths_text(depths)


def setup_line(setup: Setup | None) -> str:
    if setup is None:
        return ""
    positions = f"{plural(setup.positions.count, 'position')} of {setup.positions.name}"
    return f"{positions}, at {size_text(setup, setup.depths)}, in {search_name(_first_searcher(setup))}."


def recipe(setup: Setup | None, hidden: Collection[str] = ()) -> list[Block]:
    """List the command, the positions and the sides. `hidden` are the sides that the command makes by itself."""
    if setup is None:
        return ["A CSV file does not record how it was made."]
    searchers = {name: about for name, about in setup.searchers.items() if name not in hidden}
    facts = {
        "positions": str(setup.positions),
        "depths": ", ".join(map(str, setup.depths)),
        **search_facts(searchers),
        "version": f"move-ordering-workbench {setup.version}",
    }
    listings: list[Block] = [Listing(name, description(about)) for name, about in searchers.items()]
    with_rules = [name for name, about in searchers.items() if "orderer" in about and "rules" in about]
    if with_rules:
        listings.append(search_listing(f"the search of {with_rules[0]}", searchers[with_rules[0]]))
    command = Listing("", setup.command) if setup.command else ""
    return [command, *setup.remarks, Facts(facts), *listings]
